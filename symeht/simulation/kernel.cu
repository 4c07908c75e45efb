// The GPU kernel: one thread is one lane of kernel.py, which explains the algorithm. Both draw the same
// random words for the same purposes, so their counts agree. Threads share nothing but the tally.
//
// The host defines WORDS (words a genotype), NARROW (a genotype fits in 32 bits) and SHARED_POOL (a
// block's populations fit in shared memory).

typedef long long i64;
typedef unsigned long long u64;
#if NARROW
typedef unsigned int Word;
#else
typedef u64 Word;
#endif

#define INLINE static __device__ __forceinline__
#define GOLDEN 0x9e3779b97f4a7c15ULL
#define STRIDE 0xa0761d6478bd642fULL
#define WHITENER 0xe7037ed1a0b428dbULL
#define WORST_COST 0x7fffffff
#define STEP_COPIES 256  // one-step counts have few keys: spreading them spares the atomics a queue

enum { OFFSPRING, PARENTS, UNIFORM };
enum { HAMMING, BY_DISTANCE, LEADING_ONES, TABLE };
enum { RUN, GENERATION, COUNTER, KEPT, CUT, BEST };

struct Settings {
    i64 seed, runs, max_generations, horizon, population, children, choose_parents, ties, multiset, n1, n, others,
        choices, fixed_count, max_count, alias_bits, alias_stride, fitness, low_bits, high_bits, optima;
};

struct Plan {
    Settings settings;
    const i64 *fields, *masks, *alias, *copy_thresholds;
    const int *offsets, *ranks, *distances;
};

struct Genotype {
    Word word[WORDS];
    __device__ __forceinline__ Word &at(int index) { return word[WORDS > 1 ? index : 0]; }
};

// A lane's cells lie `stride` apart, so that a warp's threads fall into different banks. The first
// `area` members are the kept, as many more are the tied, and the kept members' costs follow.
struct Pool {
    Word *cells;
    int stride, size, area;

    __device__ __forceinline__ Word &cost(int member) { return cells[(2 * area * WORDS + member) * stride]; }
    __device__ __forceinline__ Genotype get(int member) {
        Genotype genotype;
        for (int word = 0; word < WORDS; word++) genotype.word[word] = cells[(member * WORDS + word) * stride];
        return genotype;
    }
    __device__ __forceinline__ void put(int member, const Genotype &genotype) {
        for (int word = 0; word < WORDS; word++) cells[(member * WORDS + word) * stride] = genotype.word[word];
    }
    __device__ __forceinline__ Genotype parent(int member, int kept) {
        return get(member < kept ? member : area + member - kept);
    }
};

INLINE u64 mix(u64 word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ULL;
    word = (word ^ word >> 27) * 0x94d049bb133111ebULL;
    return word ^ word >> 31;
}

INLINE u64 stream(u64 seed, u64 run) { return mix(mix(seed + GOLDEN) + run * GOLDEN); }

INLINE u64 draw(u64 &counter) {
    counter += STRIDE;
    return __umul64hi(counter, counter ^ WHITENER) ^ counter * (counter ^ WHITENER);
}

// The high word of random * bound, in two 32-bit multiplications.
INLINE int below(u64 random, unsigned bound) {
    return (int)(((random >> 32) * bound + ((random & 0xffffffffULL) * bound >> 32)) >> 32);
}

// Floyd's sampling of `count` distinct fields.
INLINE Genotype mutated(const Plan &plan, Genotype &parent, int count, u64 &counter) {
    Genotype child = parent;
    int choices = (int)plan.settings.choices;
    for (int last = choices - count; last < choices; last++) {
        u64 random = draw(counter);
        const i64 *field = plan.fields + 4 * below(random, last + 1);
        if ((child.at((int)field[0]) ^ parent.at((int)field[0])) >> (int)field[1] & (Word)field[2])
            field = plan.fields + 4 * last;
        Word &genes = child.at((int)field[0]);
        Word old = genes >> (int)field[1] & (Word)field[2];
        Word fresh = below(random * (unsigned)(last + 1), (unsigned)field[3]);
        fresh += fresh >= old;
        genes ^= (old ^ fresh) << (int)field[1];
    }
    return child;
}

INLINE int bits_set(Word word) { return NARROW ? __popc((unsigned)word) : __popcll(word); }

INLINE Word nonzero_fields(const Plan &plan, int word, Word difference) {
    Word low = (Word)plan.masks[5 * word + 2];
    return (((difference & low) + low) | difference) & (Word)plan.masks[5 * word + 1];
}

INLINE Word wrong_fields(const Plan &plan, int word, Word genes) {
    return nonzero_fields(plan, word, genes ^ (Word)plan.masks[5 * word]);
}

INLINE int hamming(const Plan &plan, const Genotype &genotype) {
    int distance = 0;
    for (int word = 0; word < WORDS; word++) distance += bits_set(wrong_fields(plan, word, genotype.word[word]));
    return distance;
}

INLINE int row(const Plan &plan, Word genes) {
    int low = (int)plan.settings.low_bits, entry = plan.offsets[genes & (((Word)1 << low) - 1)];
    return (entry >> 5) + plan.offsets[(1 << low) + ((entry & 31) << (int)plan.settings.high_bits) + (genes >> low)];
}

INLINE int cost_of(const Plan &plan, const Genotype &genotype) {
    if (plan.settings.fitness == HAMMING) return hamming(plan, genotype);
    if (plan.settings.fitness == TABLE) return plan.ranks[row(plan, genotype.word[0])];
    if (plan.settings.fitness == BY_DISTANCE) return plan.ranks[hamming(plan, genotype)];
    int cost = (int)plan.settings.n;
    for (int word = 0; word < WORDS; word++) {
        Word wrong = wrong_fields(plan, word, genotype.word[word]);
        cost -= bits_set((Word)plan.masks[5 * word + 1] & ~wrong & (wrong - 1));
        if (wrong) break;
    }
    return cost;
}

INLINE int distance_of(const Plan &plan, const Genotype &genotype) {
    if (plan.settings.fitness != TABLE) return hamming(plan, genotype);
    if (!plan.settings.optima) return plan.distances[row(plan, genotype.word[0])];
    int least = WORST_COST;
    for (int optimum = 0; optimum < plan.settings.optima; optimum++)
        least = min(least, bits_set(nonzero_fields(plan, 0, genotype.word[0] ^ (Word)plan.distances[optimum])));
    return least;
}

INLINE int draw_count(const Plan &plan, const Genotype &parent, u64 &counter) {
    if (plan.settings.fixed_count) return (int)plan.settings.fixed_count;
    u64 random = draw(counter);
    int bits = (int)plan.settings.alias_bits, slot = (int)(random >> (64 - bits));
    const i64 *entry = plan.alias + 2 * slot;
    if (plan.settings.alias_stride) entry += plan.settings.alias_stride * distance_of(plan, parent);
    return (random & ~0ULL >> (bits + 1)) < (u64)entry[0] ? slot : (int)entry[1];
}

INLINE Genotype first_member(const Plan &plan, Pool &pool, int member, u64 &counter) {
    if (plan.settings.multiset && draw(counter) >> 1 < (u64)plan.copy_thresholds[member])
        return pool.get(below(draw(counter), member));
    Genotype genotype;
    for (int word = 0; word < WORDS; word++) genotype.word[word] = (Word)(draw(counter) & plan.masks[5 * word + 3]);
    u64 random = 0;
    for (int position = (int)plan.settings.n1, left = 0; position < plan.settings.n; position++, left--) {
        if (!left) random = draw(counter), left = 3;
        const i64 *field = plan.fields + 4 * position;
        unsigned radix = (unsigned)field[3] + 1;
        genotype.at((int)field[0]) |= (Word)below(random, radix) << (int)field[1];
        random *= radix;
    }
    return genotype;
}

INLINE bool child_wins(const Plan &plan, int cost, int parent_cost, u64 &counter) {
    int wins_ties = plan.settings.ties == UNIFORM ? (int)(draw(counter) >> 63) : plan.settings.ties == OFFSPRING;
    return cost < parent_cost + wins_ties;
}

INLINE int lower_cut(Pool &pool, int kept, int best, int cut) {
    int low = best, high = cut - 1;
    for (int probe = high - 1; low < high; probe = (low + high) >> 1) {
        int within = 0;
        for (int member = 0; member < kept; member++) within += (int)pool.cost(member) <= probe;
        if (within >= pool.size) high = probe;
        else low = probe + 1;
    }
    return high;
}

INLINE void regroup(Pool &pool, int parents, int cut, int &kept, int &tied, int &tied_parents) {
    int members = kept;
    kept = tied = tied_parents = 0;
    for (int member = 0; member < members; member++) {
        int cost = (int)pool.cost(member);
        if (cost > cut) continue;
        pool.put(cost < cut ? kept : pool.area + tied, pool.get(member));
        if (cost < cut) pool.cost(kept++) = cost;
        else tied++, tied_parents += member < parents;
    }
}

// Leaves the survivors at the start of the tied members' area.
INLINE void break_ties(const Plan &plan, Pool &pool, int tied, int parents, int excess, u64 &counter) {
    int first = pool.area, step = 1, edge = first, span = plan.settings.ties == OFFSPRING ? parents : tied;
    int survivors = tied - excess;
    if (plan.settings.ties == PARENTS) step = -1, edge = first + tied - 1, span = tied - parents;
    if (excess >= span) edge += step * span, excess -= span, span = tied - span;
    for (; excess; excess--, span--, edge += step)
        pool.put(edge + step * below(draw(counter), span), pool.get(edge));
    if (step > 0 && edge > first)
        for (int member = 0; member < survivors; member++) pool.put(first + member, pool.get(edge + member));
}

INLINE int occupied_cell(const Plan &plan, Pool &pool, int kept) {
    int least = WORST_COST, members = 0;
    for (int member = 0; member < pool.size; member++) {
        int distance = distance_of(plan, pool.parent(member, kept));
        members = distance < least ? 1 : members + (distance == least);
        least = min(least, distance);
    }
    return least << 13 | members;
}

// A lane stops at its first new key in a half-full table, and there are far fewer lanes than free slots.
INLINE bool tally(u64 *table, int capacity, u64 key) {
    for (int slot = below(key * GOLDEN, capacity);; slot = (slot + 1) & (capacity - 1)) {
        u64 found = ((volatile u64 *)table)[2 * slot];
        if (!found) found = atomicCAS(table + 2 * slot, 0ULL, key + 1);
        if (found && found != key + 1) continue;
        atomicAdd(table + 2 * slot + 1, 1ULL);
        return !found && 2 * (atomicAdd(table + 2 * capacity, 1ULL) + 1) >= (u64)capacity;
    }
}

#define KERNEL(name)                                                                                      \
    extern "C" __global__ void name(const Settings *settings, const i64 *fields, const i64 *masks,        \
                                    const i64 *alias, const i64 *copy_thresholds, const int *offsets,     \
                                    const int *ranks, const int *distances, i64 *states, Word *pools,     \
                                    u64 *table, i64 capacity, i64 lanes, i64 budget)

extern __shared__ Word block_cells[];

KERNEL(advance_runs) {
    int lane = blockIdx.x * blockDim.x + threadIdx.x;
    if (lane >= lanes) return;
    const Plan plan = {*settings, fields, masks, alias, copy_thresholds, offsets, ranks, distances};
    const int size = (int)plan.settings.population, children = (int)plan.settings.children;
    const int cells = (2 * WORDS + 1) * (size + children);
    const bool single = size == 1 && children == 1;
    Pool pool = {pools + lane, (int)lanes, size, size + children};
    if (SHARED_POOL) {
        pool.cells = block_cells + threadIdx.x, pool.stride = blockDim.x;
        for (int cell = 0; cell < cells; cell++) pool.cells[cell * pool.stride] = pools[cell * lanes + lane];
    }
    i64 *state = states + 8 * lane, run = state[RUN], generation = state[GENERATION];
    u64 counter = state[COUNTER];
    int kept = (int)state[KEPT], cut = (int)state[CUT], best = (int)state[BEST];

    for (bool full = false; budget && run < plan.settings.runs && !full; budget--) {
        int kept_parents = kept, tied = size - kept, tied_parents = tied;
        if (!++generation) {
            counter = stream(plan.settings.seed, run);
            kept = kept_parents = size, best = WORST_COST, cut = 0;
            for (int member = 0; member < size; member++) {
                Genotype genotype = first_member(plan, pool, member, counter);
                int cost = cost_of(plan, genotype);
                pool.put(member, genotype), pool.cost(member) = cost;
                best = min(best, cost), cut = max(cut, cost + 1);
            }
        } else {
            // In the stream, all choices of parents come first, then the numbers of mutations, then the mutations.
            u64 parent_counter = counter;
            if (plan.settings.choose_parents) counter += children * STRIDE;
            u64 count_counter = counter;
            if (!plan.settings.fixed_count) counter += children * STRIDE;
            for (int member = 0; member < children; member++) {
                int chosen = plan.settings.choose_parents ? below(draw(parent_counter), size) : member;
                Genotype parent = pool.parent(chosen, kept_parents);
                Genotype child = mutated(plan, parent, draw_count(plan, parent, count_counter), counter);
                int cost = cost_of(plan, child);
                if (single) {
                    if (child_wins(plan, cost, best, counter)) pool.put(0, child);
                } else if (cost <= cut) {
                    pool.put(cost < cut ? kept : pool.area + tied, child);
                    if (cost < cut) pool.cost(kept++) = cost;
                    else tied++;
                }
                best = min(best, cost);
            }
        }
        if (!single) {
            if (kept >= size) {
                cut = lower_cut(pool, kept, best, cut);
                regroup(pool, kept_parents, cut, kept, tied, tied_parents);
            }
            break_ties(plan, pool, tied, tied_parents, kept + tied - size, counter);
        }
        if (!best || generation < plan.settings.horizon)
            full = tally(table, (int)capacity, (u64)generation << 26 | (best ? occupied_cell(plan, pool, kept) : 0));
        if (!best || generation == plan.settings.max_generations) run += lanes, generation = -1;
    }

    state[RUN] = run, state[GENERATION] = generation, state[COUNTER] = counter;
    state[KEPT] = kept, state[CUT] = cut, state[BEST] = best;
    if (SHARED_POOL)
        for (int cell = 0; cell < cells; cell++) pools[cell * lanes + lane] = pool.cells[cell * pool.stride];
}

KERNEL(advance_steps) {
    int lane = blockIdx.x * blockDim.x + threadIdx.x;
    if (lane >= lanes) return;
    const Plan plan = {*settings, fields, masks, alias, copy_thresholds, offsets, ranks, distances};
    Genotype parent;
    for (int word = 0; word < WORDS; word++) parent.word[word] = (Word)masks[5 * word + 4];
    const int parent_cost = cost_of(plan, parent);
    i64 run = states[8 * lane + RUN];
    for (bool full = false; budget && run < plan.settings.runs && !full; budget--, run += lanes) {
        u64 counter = stream(plan.settings.seed, run);
        int count = draw_count(plan, parent, counter);
        Genotype child = mutated(plan, parent, count, counter);
        int cost = cost_of(plan, child), edges = 0;
        for (int word = 0; word < WORDS; word++)
            edges += bits_set(wrong_fields(plan, word, child.word[word]) & (Word)masks[5 * word + 3]);
        u64 wins = child_wins(plan, cost, parent_cost, counter), copy = lane % STEP_COPIES;
        full = tally(table, (int)capacity, copy << 27 | wins << 26 | edges << 13 | (cost - edges));
    }
    states[8 * lane + RUN] = run;
}
