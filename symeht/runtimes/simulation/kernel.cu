// The GPU kernel. One thread is one lane of the package `kernel`, which explains the steps. Both draw the same
// random words for the same purposes, so their counts agree. Threads share nothing but the tally.
//
// The host defines struct Settings, WORDS (32-bit words a genotype), Cost (the least type that holds every cost),
// FIRST_TRIES, STEPS_A_STREAM, and SHARED_POOL (whether a block's populations are in shared memory).

typedef long long i64;
typedef unsigned long long u64;
typedef unsigned int Word;

#define METHOD __device__ __forceinline__
#define INLINE static __device__ __forceinline__
#define GOLDEN 0x9e3779b97f4a7c15ULL
#define WORST_COST 0x7fffffff
#define STEP_COPIES 256  // one-step counts have few keys: spreading them spares the atomics a queue

enum { OFFSPRING, PARENTS, UNIFORM };
enum { PLUS, COMMA, AGING };
enum { HAMMING, BY_DISTANCE, LEADING_ONES, TABLE };
enum { OPTIMUM, TOP_BITS, LOW_BITS, EDGES, PARENT, MASKS };
enum { OTHERS_AT = 0, VALUE_AT = 8, SHIFT_AT = 16, WORD_AT = 21 };
enum { FINISHED, RUNS_DONE, STEPS_DONE, RECORD, STREAM, STATE = STREAM + 4 };

struct Plan {
    const Settings &settings;
    const Word *masks;
    const int *thresholds, *copy_thresholds, *offsets, *ranks, *distances, *places, *classes;
};

// The parents, the children, and the parents chosen for them. A thread's cells lie `stride` apart, so that a warp
// reads adjacent ones. Genotypes are changed where they lie: an indexed copy of a long one would spill.
struct Pool {
    Word *words;
    Cost *costs;
    int stride;

    METHOD Word &word(int member, int index) const { return words[(member * WORDS + index) * stride]; }
    METHOD Cost &cost(int member) const { return costs[member * stride]; }
    METHOD void copy_genes(int to, int from) const {
        for (int index = 0; index < WORDS; index++) word(to, index) = word(from, index);
    }
    METHOD void copy(int to, int from) const { copy_genes(to, from), cost(to) = cost(from); }
};

INLINE u64 mixed(u64 word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ULL;
    word = (word ^ word >> 27) * 0x94d049bb133111ebULL;
    return word ^ word >> 31;
}

INLINE Word rotated(Word word, int by) { return word << by | word >> (32 - by); }

struct Stream {
    Word first, second, third, fourth;

    METHOD void start(u64 seed, u64 run) {
        u64 base = mixed(seed + GOLDEN) + 2 * run * GOLDEN, low = mixed(base + GOLDEN), high = mixed(base + 2 * GOLDEN);
        first = (Word)low, second = (Word)(low >> 32), third = (Word)high, fourth = (Word)(high >> 32);
    }
    METHOD void load(const i64 *kept) { *this = {(Word)kept[0], (Word)kept[1], (Word)kept[2], (Word)kept[3]}; }
    METHOD void save(i64 *kept) const { kept[0] = first, kept[1] = second, kept[2] = third, kept[3] = fourth; }
    METHOD Word draw() {
        Word word = rotated(first + fourth, 7) + first, shifted = second << 9;
        third ^= first, fourth ^= second, second ^= third, first ^= fourth;
        third ^= shifted, fourth = rotated(fourth, 11);
        return word;
    }
    METHOD int below(int bound) { return (int)__umulhi(draw(), bound); }
};

// Fitness

INLINE Word nonzero_fields(const Plan &plan, int word, Word difference) {
    Word low = plan.masks[MASKS * word + LOW_BITS];
    return (((difference & low) + low) | difference) & plan.masks[MASKS * word + TOP_BITS];
}

INLINE Word wrong_fields(const Plan &plan, const Pool &pool, int member, int word) {
    return nonzero_fields(plan, word, pool.word(member, word) ^ plan.masks[MASKS * word + OPTIMUM]);
}

INLINE int hamming(const Plan &plan, const Pool &pool, int member) {
    int distance = 0;
    for (int word = 0; word < WORDS; word++) distance += __popc(wrong_fields(plan, pool, member, word));
    return distance;
}

// Of a member whose cost is its distance.
INLINE int class_number(const Plan &plan, const Pool &pool, int member) {
    int number = (int)pool.cost(member);
    for (int group = 0; group < plan.settings.groups - 1; group++) {
        const int *row = plan.classes + group * (WORDS + 1);
        for (int word = 0; word < WORDS; word++)
            number += __popc(wrong_fields(plan, pool, member, word) & (Word)row[1 + word]) * row[0];
    }
    return number;
}

INLINE int row(const Plan &plan, Word genes) {
    int low = plan.settings.low_bits;
    if (!low) return (int)genes;
    int entry = plan.offsets[genes & ((1u << low) - 1)];
    return (entry >> 5) + plan.offsets[((entry & 31) << plan.settings.high_bits) + (genes >> low) + (1 << low)];
}

INLINE int cost_of(const Plan &plan, const Pool &pool, int member) {
    if (plan.settings.fitness == HAMMING) return hamming(plan, pool, member);
    if (plan.settings.fitness == TABLE) return plan.ranks[row(plan, pool.word(member, 0))];
    if (plan.settings.fitness == BY_DISTANCE) return plan.ranks[hamming(plan, pool, member)];
    int cost = plan.settings.n;
    for (int word = 0; word < WORDS; word++) {
        Word wrong = wrong_fields(plan, pool, member, word);
        cost -= __popc(plan.masks[MASKS * word + TOP_BITS] & ~wrong & (wrong - 1));
        if (wrong) break;
    }
    return cost;
}

INLINE int distance_of(const Plan &plan, const Pool &pool, int member) {
    if (plan.settings.fitness != TABLE) return hamming(plan, pool, member);
    Word genes = pool.word(member, 0);
    if (!plan.settings.optima) return plan.distances[row(plan, genes)];
    int nearest = WORST_COST;
    for (int optimum = 0; optimum < plan.settings.optima; optimum++)
        nearest = min(nearest, __popc(nonzero_fields(plan, 0, genes ^ (Word)plan.distances[optimum])));
    return nearest;
}

INLINE int occupied_cell(const Plan &plan, const Pool &pool) {
    int nearest = WORST_COST, members = 0;
    for (int member = 0; member < plan.settings.population; member++) {
        int distance = distance_of(plan, pool, member);
        members = distance < nearest ? 1 : members + (distance == nearest);
        nearest = min(nearest, distance);
    }
    return nearest << 13 | members;
}

// Variation

INLINE void draw_genotype(const Plan &plan, const Pool &pool, int member, Stream &stream) {
    const Settings &settings = plan.settings;
    for (int word = 0; word < WORDS; word++) {
        Word edges = plan.masks[MASKS * word + EDGES];
        pool.word(member, word) = edges ? stream.draw() & edges : 0;
    }
    int word = settings.n1 >> 5, shift = settings.n1 & 31, left = 0;
    Word random = 0, radix = settings.others + 1;
    for (int position = settings.n1; position < settings.n; position++, left--) {
        if (!left) random = stream.draw(), left = settings.operations_a_draw;
        if (shift + settings.field_bits > 32) word++, shift = settings.padding;
        pool.word(member, word) |= __umulhi(random, radix) << shift;
        random *= radix, shift += settings.field_bits;
    }
}

INLINE void draw_mixed_genotype(const Plan &plan, const Pool &pool, int member, Stream &stream) {
    for (int word = 0; word < WORDS; word++) pool.word(member, word) = 0;
    for (int position = 0; position < plan.settings.n; position++) {
        int place = plan.places[position];
        Word value = stream.below((place >> OTHERS_AT & 255) + 1);
        pool.word(member, place >> WORD_AT) |= value << (place >> SHIFT_AT & 31);
    }
}

INLINE void draw_parent(const Plan &plan, const Pool &pool, int member, Stream &stream) {
    const Settings &settings = plan.settings;
    if (settings.given_start)
        for (int word = 0; word < WORDS; word++) pool.word(member, word) = plan.masks[MASKS * word + PARENT];
    else if (settings.mixed) draw_mixed_genotype(plan, pool, member, stream);
    else draw_genotype(plan, pool, member, stream);
    if (settings.multiset && member) {
        bool copies = (int)(stream.draw() >> 1) < plan.copy_thresholds[member];
        int original = stream.below(member);
        if (copies) pool.copy_genes(member, original);
    }
    pool.cost(member) = (Cost)cost_of(plan, pool, member);
}

// A position's word, shift and mask; a new value below its highest; and the highest, which stands in for the old one.
struct Choice {
    int word, shift;
    Word field, value, highest;
};

INLINE Choice computed_choice(const Plan &plan, Word random) {
    const Settings &settings = plan.settings;
    int choice = (int)__umulhi(random, settings.choices), operation = choice - settings.n1;
    Word value = __umulhi(random * settings.choices, settings.others);
    if (settings.choices != settings.n) {  // an operation is as many choices as it has other values
        value = operation;
        operation = (int)__umulhi(value, settings.others_reciprocal);
        value -= (Word)operation * settings.others;
    }
    bool is_edge = choice < settings.n1;
    Word slot = (Word)operation + settings.first_slot, further = WORDS > 1 ? __umulhi(slot, settings.slots_reciprocal) : 0;
    int word = WORDS == 1 ? 0 : is_edge ? choice >> 5 : (settings.n1 >> 5) + further;
    int shift = is_edge ? choice & 31 : (slot - further * settings.slots) * settings.field_bits + settings.padding;
    if (is_edge) return {word, shift, 1, 0, 1};
    return {word, shift, (1u << settings.field_bits) - 1, value, (Word)settings.others};
}

INLINE Choice listed_choice(const Plan &plan, Word random) {
    const Settings &settings = plan.settings;
    int place = plan.places[__umulhi(random, settings.choices) + settings.n];
    Word others = place >> OTHERS_AT & 255, value = place >> VALUE_AT & 255, field = others;
    if (settings.choices == settings.n) value = __umulhi(random * settings.choices, others);
    field |= field >> 1, field |= field >> 2, field |= field >> 4;
    return {WORDS == 1 ? 0 : place >> WORD_AT, place >> SHIFT_AT & 31, field, value, others};
}

// Changes one position of the child, unless it differs from the parent's. Says whether it did.
INLINE bool mutate(const Plan &plan, const Pool &pool, int parent, int child, Word random) {
    const Choice at = plan.settings.mixed ? listed_choice(plan, random) : computed_choice(plan, random);
    Word inherited = pool.word(parent, at.word), old = inherited >> at.shift & at.field, own = pool.word(child, at.word);
    if ((own ^ inherited) >> at.shift & at.field) return false;
    pool.word(child, at.word) = own ^ (old ^ (at.value == old ? at.highest : at.value)) << at.shift;
    return true;
}

INLINE int draw_count(const Plan &plan, const Pool &pool, int parent, Stream &stream) {
    const Settings &settings = plan.settings;
    if (settings.fixed_count) return settings.fixed_count;
    const int *thresholds = plan.thresholds;
    if (settings.by_distance) thresholds += distance_of(plan, pool, parent) * settings.row_length;
    int count = 0;
    for (int random = (int)(stream.draw() >> 1); random <= thresholds[count];) count++;
    return settings.rarity && stream.draw() >> (32 - settings.rarity) ? 0 : count;
}

// Of equally good contestants the first wins, who is uniform among them.
INLINE int tournament(const Plan &plan, const Pool &pool, Stream &stream) {
    int winner = stream.below(plan.settings.population);
    for (int round = 1; round < plan.settings.tournament; round++) {
        int rival = stream.below(plan.settings.population);
        if (pool.cost(rival) < pool.cost(winner)) winner = rival;
    }
    return winner;
}

// Until a child is done, it has in place of its cost the mutations still to come.
INLINE void breed(const Plan &plan, const Pool &pool, Stream &stream) {
    const int size = plan.settings.population, children = plan.settings.children;
    const int parents = plan.settings.tournament ? size + children : 0;
    const int tries = plan.settings.fixed_count == 1 ? 1 : FIRST_TRIES;
    if (parents)
        for (int member = 0; member < children; member++)
            pool.copy_genes(parents + member, tournament(plan, pool, stream));
    int unfinished = 0;
    for (int member = 0; member < children; member++) {
        pool.copy_genes(size + member, parents + member);
        int left = draw_count(plan, pool, parents + member, stream);
        for (int turn = 0; turn < tries; turn++) {
            Word random = stream.draw();
            if (left) left -= mutate(plan, pool, parents + member, size + member, random);
        }
        pool.cost(size + member) = (Cost)left, unfinished += left > 0;
    }
    while (unfinished)
        for (int member = 0; member < children; member++)
            if (pool.cost(size + member) && mutate(plan, pool, parents + member, size + member, stream.draw()))
                unfinished -= !--pool.cost(size + member);
    for (int child = size; child < size + children; child++) pool.cost(child) = (Cost)cost_of(plan, pool, child);
}

// Selection

INLINE bool child_wins(const Plan &plan, const Pool &pool, Stream &stream) {
    int wins_ties = plan.settings.ties == UNIFORM ? (int)(stream.draw() >> 31) : plan.settings.ties == OFFSPRING;
    return (int)pool.cost(1) < (int)pool.cost(0) + wins_ties;
}

INLINE void cost_range(const Pool &pool, int first, int count, int &best, int &worst) {
    best = WORST_COST, worst = 0;
    for (int member = first; member < first + count; member++)
        best = min(best, (int)pool.cost(member)), worst = max(worst, (int)pool.cost(member));
}

// The μ-th least cost, which lies in low..high. `better` costs are less.
INLINE int find_cut(const Plan &plan, const Pool &pool, int low, int high, int &better) {
    better = 0;
    for (int near = plan.settings.fitness == TABLE ? 1 : 3; low < high; near--) {
        int probe = near > 0 ? high - 1 : (low + high - 1) >> 1, within = 0;
        for (int member = 0; member < plan.settings.population + plan.settings.children; member++)
            within += (int)pool.cost(member) <= probe;
        if (within < plan.settings.population) low = probe + 1, better = within;
        else high = probe;
    }
    return high;
}

// Selection sampling: the next of `left` candidates is taken with probability wanted/left.
struct Sample {
    int wanted, left;

    METHOD bool takes(Stream &stream, bool is_candidate) {
        bool taken = stream.below(left) < wanted && is_candidate;
        wanted -= taken, left -= is_candidate;
        return taken;
    }
};

// The next parents are the surviving parents, then the surviving children backwards. `room` at the cut survive.
INLINE void truncate_at(const Plan &plan, const Pool &pool, Stream &stream, int cut, int room) {
    const int size = plan.settings.population, children = plan.settings.children, ties = plan.settings.ties;
    int tied_parents = 0, tied_children = 0;
    for (int member = 0; member < size; member++) tied_parents += (int)pool.cost(member) == cut;
    for (int member = size; member < size + children; member++) tied_children += (int)pool.cost(member) == cut;
    // Unless ties are uniform, only one side is sampled. The other survives whole, or not at all.
    int preferred = ties == PARENTS ? tied_parents : tied_children;
    bool whole = ties != UNIFORM && preferred < room, among_parents = whole != (ties == PARENTS);
    Sample sample = {room, tied_parents + tied_children};
    if (ties != UNIFORM) sample = {whole ? room - preferred : room, among_parents ? tied_parents : tied_children};
    int parent_limit = cut + (whole && !among_parents), child_limit = cut + (whole && among_parents);
    int stayers = 0, newcomers = 0;
    for (int member = 0; member < max(size, children); member++) {
        int parent_cost = member < size ? (int)pool.cost(member) : WORST_COST;
        int child_cost = member < children ? (int)pool.cost(size + member) : WORST_COST;
        bool parent_taken, child_taken;
        if (ties == UNIFORM) {
            parent_taken = sample.takes(stream, parent_cost == cut);
            child_taken = sample.takes(stream, child_cost == cut);
        } else {
            bool taken = sample.takes(stream, (among_parents ? parent_cost : child_cost) == cut);
            parent_taken = taken && among_parents, child_taken = taken && !among_parents;
        }
        if (parent_cost < parent_limit || parent_taken) pool.copy(stayers++, member);
        if (child_cost < child_limit || child_taken) pool.copy(size + newcomers++, size + member);
    }
    for (int place = 0; place < newcomers; place++) pool.copy(size - 1 - place, size + place);
}

// Takes and gives the range of the parents' costs. Aging needs only that of the youngest, to see a hit.
INLINE void survive(const Plan &plan, const Pool &pool, Stream &stream, int &best, int &worst) {
    const int size = plan.settings.population, children = plan.settings.children;
    if (plan.settings.survival == AGING) {
        for (int member = 0; member < size; member++) pool.copy(member, member + children);
        cost_range(pool, size - children, children, best, worst);
        return;
    }
    if (plan.settings.survival == COMMA) {  // the parents tie with the worst child, and the children win ties
        cost_range(pool, size, children, best, worst);
        for (int member = 0; member < size; member++) pool.cost(member) = (Cost)worst;
    }
    if (size == 1 && children == 1) {
        if (child_wins(plan, pool, stream)) pool.copy(0, 1);
        best = worst = (int)pool.cost(0);
        return;
    }
    int best_child, worst_child, better;
    cost_range(pool, size, children, best_child, worst_child);
    best = min(best, best_child);
    worst = find_cut(plan, pool, best, worst, better);
    truncate_at(plan, pool, stream, worst, size - better);
}

// Runs

// A thread stops at its first new key in a half-full table, and there are far fewer threads than free slots.
INLINE bool tally(u64 *table, int capacity, u64 key) {
    for (int slot = (int)(key * GOLDEN >> 32) & (capacity - 1);; slot = (slot + 1) & (capacity - 1)) {
        u64 found = ((volatile u64 *)table)[2 * slot];
        if (!found) found = atomicCAS(table + 2 * slot, 0ULL, key + 1);
        if (found && found != key + 1) continue;
        atomicAdd(table + 2 * slot + 1, 1ULL);
        return !found && 2 * (atomicAdd(table + 2 * capacity, 1ULL) + 1) >= (u64)capacity;
    }
}

INLINE bool is_watched(const Settings &settings, i64 generation) {
    i64 last = settings.horizon - 1;
    return generation == last || (generation < last && (!settings.record_stride || !(generation % settings.record_stride)));
}

extern __shared__ Word block_cells[];

// Where a thread works on its pool. Between launches the parents rest in `stored`.
INLINE Pool working_pool(const Pool &stored, int members) {
    if (!SHARED_POOL) return stored;
    Cost *costs = (Cost *)(block_cells + members * WORDS * blockDim.x);
    return {block_cells + threadIdx.x, costs + threadIdx.x, (int)blockDim.x};
}

INLINE void move_parents(const Pool &to, const Pool &from, int size) {
    for (int member = 0; SHARED_POOL && member < size; member++) {
        for (int word = 0; word < WORDS; word++) to.word(member, word) = from.word(member, word);
        to.cost(member) = from.cost(member);
    }
}

#define KERNEL(name)                                                                                                \
    extern "C" __global__ void name(const Settings settings, const Word *masks, const int *thresholds,              \
                                    const int *copy_thresholds, const int *offsets, const int *ranks,               \
                                    const int *distances, const int *places, const int *classes, i64 *states,       \
                                    Word *words, Cost *costs, u64 *table, int capacity, int members, int threads,   \
                                    int budget)

KERNEL(advance_runs) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x, size = settings.population;
    if (thread >= threads) return;
    const Plan plan = {settings, masks, thresholds, copy_thresholds, offsets, ranks, distances, places, classes};
    const Pool stored = {words + thread, costs + thread, threads}, pool = working_pool(stored, members);
    i64 *state = states + STATE * thread, run = thread + threads * state[RUNS_DONE], generation = state[STEPS_DONE];
    Stream stream;
    stream.load(state + STREAM);
    move_parents(pool, stored, size);
    int best, worst, finished = 0, record = (int)state[RECORD];
    cost_range(pool, 0, size, best, worst);

    for (bool full = false; budget && run < settings.runs && !full; budget--, generation++) {
        if (generation) {
            breed(plan, pool, stream);
            survive(plan, pool, stream, best, worst);
        } else {
            stream.start(settings.seed, run);
            for (int member = 0; member < size; member++) draw_parent(plan, pool, member, stream);
            cost_range(pool, 0, size, best, worst);
        }
        record = generation ? min(record, best) : best;
        if (!best || is_watched(settings, generation)) {
            int seen = !best || settings.record_stride ? record : occupied_cell(plan, pool);
            full = tally(table, capacity, (u64)generation << 26 | seen);
        }
        if (!best || generation == settings.max_generations) run += threads, finished++, generation = -1;
    }

    state[FINISHED] = state[RUNS_DONE] += finished, state[STEPS_DONE] = generation, state[RECORD] = record;
    stream.save(state + STREAM);
    move_parents(stored, pool, size);
}

// Here a run is STEPS_A_STREAM samples, which share a stream.
KERNEL(advance_steps) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= threads) return;
    const Plan plan = {settings, masks, thresholds, copy_thresholds, offsets, ranks, distances, places, classes};
    const Pool pool = working_pool({words + thread, costs + thread, threads}, members);
    i64 *state = states + STATE * thread, run = thread + threads * state[RUNS_DONE];
    int step = (int)state[STEPS_DONE], finished = 0;
    Stream stream;
    stream.load(state + STREAM);
    for (int word = 0; word < WORDS; word++) pool.word(0, word) = masks[MASKS * word + PARENT];
    pool.cost(0) = (Cost)cost_of(plan, pool, 0);

    for (bool full = false; finished < budget && run * STEPS_A_STREAM + step < settings.runs && !full; finished++) {
        if (!step) stream.start(settings.seed, run);
        breed(plan, pool, stream);
        u64 wins = child_wins(plan, pool, stream), copy = thread % STEP_COPIES;
        full = tally(table, capacity, copy << 27 | wins << 26 | class_number(plan, pool, 1));
        if (++step == STEPS_A_STREAM) run += threads, step = 0;
    }

    state[FINISHED] += finished, state[RUNS_DONE] = run / threads, state[STEPS_DONE] = step;
    stream.save(state + STREAM);
}
