"""Long k-paths: their geometry, and the time that the (1+1) EA needs on them."""

from sympy import Eq, sqrt

from bounds.claim import Claim, Control
from bounds.domains import Sweep, Whole
from bounds.subjects import GENERATIONS, Model, Runtime
from bounds.symbols import T, k, n, symbols
from bounds.terms import Mean

blocks, i, length, distinct = symbols("blocks i length distinct")
H_min, H_max, H_beyond = symbols("H_min H_max H_beyond")

PATHS = [Whole(k, 1, 6, thorough=18), Whole(blocks, 0, 7)]
POINTS = Model("long-path-geometry", [length, distinct], n=k * blocks)
AT_LEAST_ONE_BLOCK = [PATHS[0], Whole(blocks, 1, 7)]

CLAIMS = [
    Claim(
        "sudholt2008/lem4.1.5/length",
        about=POINTS,
        statement=Eq(length, k * 2**blocks - k + 1),
        over=PATHS,
        control=Eq(length, (k + 1) * 2**blocks - k + 1),
        note="The path has n = k * blocks bits, and is listed by the recursion that defines it.",
    ),
    Claim(
        "sudholt2008/lem4.1.5/distinct",
        about=POINTS,
        statement=Eq(distinct, length),
        over=PATHS,
        control=Control(
            "With k points in each bridge, one more than in Definition 4.1.3.",
            about=Model("long-path-geometry", [length, distinct], n=k * blocks, overshoot=1),
        ),
    ),
    Claim(
        "sudholt2008/lem4.1.5/near",
        about=Model("long-path-geometry", [H_min, H_max], n=k * blocks),
        given=[i < k],
        statement=[Eq(H_min, i), Eq(H_max, i)],
        over=[*AT_LEAST_ONE_BLOCK, Whole(i, 0, k - 1)],
        control=Control(
            "At i = k + 2, the path has turned back.",
            given=[],
            over=[PATHS[0], Whole(blocks, 2, 7), Whole(i, k, k + 2)],
        ),
        note="H_min and H_max are the extremes of H(P_s, P_(s+i)) over all s.",
    ),
    Claim(
        "sudholt2008/lem4.1.5/far",
        about=Model("long-path-geometry", [H_beyond], n=k * blocks, i=k),
        statement=H_beyond >= k,
        over=AT_LEAST_ONE_BLOCK,
        control=H_beyond >= k + 1,
        note="H_beyond is the least H(P_s, P_(s+i)) over all s and all i >= k.",
    ),
    Claim(
        "wegener2000/thm7/long-path",
        about=Runtime("one-plus-one-ea", "long-path", GENERATIONS, runs=100),
        statement=Mean(T).is_Omega(length * n),
        along=[Sweep(k, 3, 12, n=k**2)],
        control=Mean(T).is_Omega(length * n * sqrt(n)),
        note="On the long k-path with k = sqrt(n), from a uniform start.",
        untested="Other functions with such a path.",
    ),
]
