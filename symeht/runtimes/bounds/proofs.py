"""Each method's argument, in LaTeX. docs/bounds.md gives the same in prose."""

_AVERAGE = (
    r"By the average drift lemma, $\mathbb{E}[T]$ is at least $\mathbb{E}[d(\xi_0)]/c$ if the mean of $U(d, \gamma)$ "
    r"among the runs that have not hit never exceeds $c$. "
)

PROOFS = {
    "worst-drift": _AVERAGE
    + r"Take for $c$ the largest $U(d, \gamma)$. With several optima, $d$ is the distance to the nearest, and a "
    "child's chances of nearing each of them are added.",
    "assumed-drift": _AVERAGE + r"Here that mean is taken under an assumed law.",
    "average-drift": _AVERAGE + r"Here $c$ is the largest such mean seen in sampled runs.",
    "fitted-drift": _AVERAGE
    + r"Here the law of $d$ is replaced by a least-squares surface in $(d, \lambda)$ that lies above its largest "
    "sampled value over $t$.",
    "exact-drift": _AVERAGE
    + r"Here the means come from the exact chain. From generation $s$ on, the mean is a mixture of the means $s$ "
    "generations after each state, so the largest of those bounds all later generations.",
    "lemma-1": r"The falls in distance add up to $\mathbb{E}[d(\xi_0)]$. If the expected fall, given $T > t$, is at "
    r"most $c$ for every $t$, then $\mathbb{E}[T]$ is at least $\mathbb{E}[d(\xi_0)]/c$; if it is at least $c > 0$, "
    r"then $\mathbb{E}[T]$ is at most that.",
    "closed-lower": r"This is the lower bound in closed form, at the model's values. The first members have "
    r"$\lambda 2^t$ descendants at most by generation $t$, each uniform on $S$. And one first member must have every "
    r"wrong position repaired by one of the $\lambda t$ mutations.",
    "closed-upper": r"This is the upper bound in closed form, at the model's values. It adds up the times to leave "
    r"each distance $d$. With bitwise mutation, copies of the best member take over and then all try to improve. With "
    r"one mutated position, its children fill the distance $d + 1$ and race to improve twice.",
    "repairs": r"Decide in advance which positions each mutation would repair if they were wrong. A wrong position of "
    r"a first member that none of the first $\lambda t$ mutations repairs is wrong in all its descendants, whoever is "
    r"chosen as a parent and whoever survives. The repairs of distinct positions are negatively associated. So the "
    r"chance that a first member has no such position is at most the product of the positions' own chances. Times the "
    r"numbers of distinct first members and of optima, that bounds $\Pr[T \le t]$. Sum the complements over $t$.",
    "envelope": r"Let $m$ be the least distance seen so far. Whatever the selection, every parent is at distance $m$ "
    r"or more, and given their parents the $\lambda$ children are independent. "
    r"So $m$ falls to $j < m$ or below with probability at most "
    r"$1 - (1 - r)^\lambda$, where $r$ is the largest chance of reaching $j$ from a distance of $m$ or more (times "
    r"the number of optima). That bound falls as $m$ grows, so the chain that attains it is monotone, and can be "
    r"coupled never to be behind $m$. Its hitting time is a lower bound.",
    "tree": r"Without selection, everyone stays and has one child in each generation, and the real population is part "
    r"of that tree. Let $F_t(x)$ be the chance that the tree of $x$ has missed the optimum for $t$ generations. After "
    r"one generation $x$ and its child have independent trees, so $F_t(x)$ is $F_{t-1}(x)$ times the mean of $F_{t-1}$ "
    r"over the child. If $f_t$ is the mean of $F_t$ over all genotypes, then $\Pr[T > t]$ is at least $f_t^\lambda$. "
    r"A uniform multiset is a mixture of independent draws, so Jensen's inequality gives the same for it. With several "
    r"optima, $1 - f_t$ is multiplied by their number. Sum over $t$.",
    "combined": r"The envelope and the tree both bound $\Pr[T > t]$ from below. Sum the larger of the two over $t$.",
    "relay": r"The tree also bounds the chance of having come within each distance $j$ by generation $t$. The envelope "
    r"is monotone, so one of its steps turns such bounds for generation $t$ into bounds for $t + 1$. In each "
    r"generation keep the smaller bound for every $j$, and sum the bounds on $\Pr[T > t]$.",
    "trap": r"The $(1+1)$ algorithm has a trap: equally fit genotypes, none a target, whose children are either in the "
    r"trap or rejected. A population inside it never leaves, and the first population is inside it with positive "
    r"probability. So $\mathbb{E}[T]$ is infinite for every $\lambda$.",
    "lineages": r"On fitness $-d$, truncation leaves sorted distances no worse than if each child competed with its "
    r"own parent. So $T$ is at most the least of $\lambda$ independent $(1+1)$ times under the slowest monotone law, "
    r"whose chance of reaching $j$ from $m$ is the least over all parents at distances $j + 1$ to $m$. If one lineage "
    r"outlasts generation $t$ with probability $s_t$, then $\Pr[T > t]$ is at most $s_t^\lambda$. A uniform multiset "
    r"arises when member $i + 1$ copies an earlier one with probability $i/(\lvert S \rvert + i)$; ignoring copies, "
    r"each factor $s_t$ becomes $(i + \lvert S \rvert s_t)/(\lvert S \rvert + i)$.",
    "takeover": r"On fitness $-d$, truncation keeps any promise of the form: $a$ members lie within distance $d$, and "
    r"$b$ more within $d + 1$. Pair each of these members with its child. For a parent within $m$, the chance that the "
    r"pair has one within $j$ and both within $m$ is at least its minimum over all such parents, and the pairs are "
    r"independent. Children within $d$ raise $a$. If $c$ children are within $d - 1$, the promise becomes $c$ members "
    r"within $d - 1$ and $a$ more; if one is within $d - 2$, it may become that one and $c - 1$ more. Weakening a "
    r"promise, here by rounding counts down to a grid, keeps it true. So the real population has hit when the chain "
    r"of promises reaches $d = 0$, and that chain's hitting time is an upper bound.",
}
