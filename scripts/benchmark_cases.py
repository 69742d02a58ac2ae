"""What the benchmark times. Each feature has a small and a large input."""

from dataclasses import dataclass

PHASE_1 = "3x3x3 --step dr --symmetry full"
PHASE_2 = "3x3x3 --moves U,D,R2,L2,F2,B2 --symmetry full"
CENTRES = "centres-4x4x4.tws"

# The interfaces beside the shell, by their first letters: pipe, Rust, Python and Node.
INTERFACES = {"p": "Pipe", "r": "Rust", "y": "Python", "n": "Node"}


@dataclass(frozen=True)
class Case:
    name: str
    # The verb and its flags. A definition of benches/puzzles is named by its file.
    command: str
    interfaces: str = "ry"
    # The flags of the table that it reads, with .zst at the end if that is packed.
    table: str = ""
    # How many positions or scrambles, and the random moves that make each position.
    count: int = 0
    moves: int = 40
    # A key of PEERS in benchmark_peers.py.
    peer: str = ""
    # A command that builds its tables beforehand. "warm" is the case itself.
    prepare: str = ""


@dataclass(frozen=True)
class Feature:
    title: str
    # A function of FLOORS in benchmark.py, and what it counts.
    floor: str
    about: str
    cases: list[Case]


def solving(name: str, table: str, count: int, interfaces: str, peer: str = "") -> Case:
    return Case(name, "solve", interfaces, table, count, peer=peer)


def fast(
    name: str, flags: str, count: int, interfaces: str = "ry", peer: str = "", prepare: str = "warm"
) -> Case:
    command = f"solve {flags} --fast"
    return Case(name, command, interfaces, count=count, moves=0, peer=peer, prepare=prepare)


def limited(name: str, flags: str, seconds: float, count: int, peer: str = "") -> Case:
    """A chain under a time limit, once a longer one has built its large tables."""
    prepare = f"survey {flags} --fast --time-limit {20 if flags.startswith('3x') else 12} -n 1"
    title = f"{name}, {count} in {seconds} s each"
    return fast(title, f"{flags} --time-limit {seconds}", count, "", peer, prepare)


def classic(flags: str, moves: int) -> Case:
    name = f"3x3x3, 10 of {moves} moves, `{flags}`"
    return Case(name, f"solve 3x3x3 {flags}", "", count=10, moves=moves, prepare="warm")


def step(name: str, flags: str, count: int, interfaces: str) -> Case:
    return Case(name, f"solve 3x3x3 --step {flags}", interfaces, count=count, prepare="warm")


def method(name: str, flags: str, count: int, interfaces: str = "pryn") -> Case:
    return Case(name, f"solve 3x3x3 {flags}", interfaces, count=count, moves=0, prepare="warm")


FEATURES = [
    Feature(
        "Generating and counting",
        "search",
        "Each level with over 1% of the states reads a bit for each entry and move from memory, "
        "and a table is written to the disk. The first levels of the 3x3x3 take a miss for each "
        "state, divided by its 48 symmetries. twsearch only counts.",
        [
            Case("Dino", "generate dino-pinned.tws --symmetry none", "ryn", peer="twsearch -g"),
            Case("Corners", "generate cube-corners.tws --symmetry none", "ryn", peer="twsearch -g"),
            Case("12 pancakes", "generate pancake-12.tws", "ryn"),
            Case("13 pancakes", "generate pancake-13.tws", ""),
            Case("13 pancakes in 1 GiB", "generate pancake-13.tws --memory 1G", ""),
            Case("Kociemba's phase 2, reduced", f"generate {PHASE_2}"),
            Case("4x4x4 centres", f"generate {CENTRES}", "ryn"),
            Case("5x5x5 centres", "count centres-5x5x5.tws"),
            Case("28 beads in two colours", "count beads-28.tws --metric qtm", "ryn"),
            Case("Edges' places in `qtm`", "generate 3x3x3 --track edges:position --metric qtm"),
            Case("Corners with costs", "generate 3x3x3 --track corners --cost half=2,B=3", ""),
            Case("Redi cube", "count redi.tws", ""),
            Case("3x3x3 to depth 7", "count 3x3x3 --max-depth 7"),
        ],
    ),
    Feature(
        "Solving from a table",
        "descent",
        "The text is read and written, the file is read, and each move of a solution "
        "takes one miss.",
        [
            solving("One Dino", "dino", 1, "ryn"),
            solving("100,000 Dinos", "dino", 100_000, "pryn"),
            solving("100,000 with fixed axes", "dino-fixed.tws", 100_000, "ry", "twsearch -s"),
            solving("100,000 of phase 1, reduced", PHASE_1, 100_000, "pryn"),
            solving("One of phase 2, reduced", PHASE_2, 1, "ry"),
            solving("100,000 of phase 2", PHASE_2, 100_000, "pry"),
            solving("The same, packed", f"{PHASE_2}.zst", 100_000, "ry"),
            solving("100,000 4x4x4 centres, reduced", CENTRES, 100_000, "pry"),
        ],
    ),
    Feature(
        "Solving at a URL",
        "trips",
        "A round trip for each move. The server is on the same machine, and waits 50 ms before "
        "each reply. A real one also takes time for new connections, and for the bytes "
        "themselves. Each process starts with an empty table folder.",
        [
            solving("One Dino, packed", "dino.zst", 1, "ryn"),
            solving("One of phase 2, packed to 168 MB", f"{PHASE_2}.zst", 1, "ryn"),
            solving("13 pancakes, 3.1 GB", "pancake-13.tws --encoding nibble", 1, "ryn"),
        ],
    ),
    Feature(
        "Looking up depths",
        "descent",
        "As for solving: a table of residues gives a depth by descent.",
        [
            Case("One Dino", "lookup", "ryn", "dino", 1),
            Case("100,000 Dinos", "lookup", "pryn", "dino", 100_000),
            Case("100,000 of phase 2", "lookup", "pry", PHASE_2, 100_000),
        ],
    ),
    Feature(
        "Proving a table",
        "proof",
        "One look-up in the cache for each entry and move.",
        [
            Case("Dino", "verify --deep", "ryn", "dino"),
            Case("Phase 1, reduced", "verify --deep", "ry", PHASE_1),
            Case("Phase 2, reduced", "verify --deep", "", PHASE_2),
            Case("28 beads in two colours", "verify --deep", "ry", "beads-28.tws --metric qtm"),
        ],
    ),
    Feature(
        "Packing",
        "packing",
        "The table is read, and the packed file is written to the disk.",
        [Case("Dino", "pack", "ry", "dino"), Case("Phase 2", "pack", "ry", PHASE_2)],
    ),
    Feature(
        "Shortest solutions by search",
        "nodes",
        "The tables are read, and each node takes a miss for every third move. The general search "
        "starts without tables, and so does twsearch.",
        [
            Case(
                "3x3x3, 20 of 13 moves", "solve 3x3x3", "pryn", count=20, moves=13, prepare="warm"
            ),
            Case(
                "3x3x3, 10 random states",
                "solve 3x3x3 --memory 2500M",
                "",
                count=10,
                moves=0,
                peer="vcube",
                prepare="generate 3x3x3 --memory 2500M",
            ),
            Case(
                "Megaminx in U and R, 10 of 18 moves",
                "solve megaminx --moves U,R",
                "ryn",
                count=10,
                moves=18,
                peer="twsearch, cold",
            ),
            Case(
                "Square-1 in slashes, 20 random states",
                "solve square1 --metric slash",
                "",
                count=20,
                moves=0,
            ),
            classic("--heuristic korf", 12),
            classic("--heuristic manhattan", 8),
            classic("--heuristic manhattan --search astar", 8),
            Case("FTO, 5 of 13 moves", "solve fto", count=5, moves=13, peer="twsearch, cold"),
        ],
    ),
    Feature(
        "Steps and lists",
        "text",
        "The tables are read, the scrambles are split into words, and the text is written.",
        [
            step("One cross", "cross", 1, "ryn"),
            step("20,000 X-crosses", "xcross", 20_000, "pryn"),
            step("20,000 crosses of the best colour", "cross --any-colour", 20_000, "p"),
            step("200 lists of crosses, one more move", "cross --slack 1", 200, "p"),
            step("200 lists of EO with NISS", "eo --niss --slack 1", 200, "p"),
        ],
    ),
    Feature(
        "Other commands",
        "text",
        "As for steps.",
        [
            Case("100,000 3x3x3s as facelets", "show 3x3x3 --format facelets", "p", count=100_000),
            Case(
                "A survey of 2,000 by CFOP, without tables",
                "survey 3x3x3 --method cfop -n 2000",
                "",
            ),
            Case("92,176 bandaged shapes", "shapes --shape 10840080200C21", ""),
        ],
    ),
    Feature(
        "Chains",
        "chain",
        "The tables are read, and any time limit is used up. Positions are given as "
        "stickers, and from the 6x6x6 and the megaminx up come from the WCA's random moves. "
        "A run's first states are solved while its large tables load, and are longer. "
        "rob-twophase has two threads too, and its time leaves out loading its tables. "
        "TPR has one thread, and draws its own states.",
        [
            fast("One 3x3x3", "3x3x3", 1, "ryn"),
            fast("3x3x3, 2,000 first solutions", "3x3x3", 2000, "pryn"),
            fast(
                "3x3x3, 10,000 in 20 moves", "3x3x3 --max-length 20", 10_000, "ry", "rob-twophase"
            ),
            fast("3x3x3, 200 in 19 moves", "3x3x3 --max-length 19", 200, "", "rob-twophase"),
            limited("3x3x3", "3x3x3", 0.06, 100),
            limited("In quarter turns", "3x3x3 --metric qtm", 0.06, 100),
            limited("Axial", "3x3x3 --metric axial", 0.06, 100),
            limited("Axial, `half=2`", "3x3x3 --metric axial --cost half=2", 0.06, 100),
            limited("Five faces", "3x3x3 --moves U,R,F,D,L", 0.06, 100),
            limited("4x4x4", "4x4x4", 0.1, 50, "TPR"),
            limited("4x4x4", "4x4x4", 10, 4),
            limited("5x5x5", "5x5x5", 3, 5),
            fast("Megaminx, 5 in 1 s each", "megaminx --time-limit 1", 5, ""),
            fast("Square-1, 20 first solutions", "square1", 20, "ryn"),
            fast("6x6x6, 5 first solutions", "6x6x6", 5, "ry"),
            limited("6x6x6", "6x6x6", 30, 1),
            fast("7x7x7, 5 first solutions", "7x7x7", 5, ""),
            limited("7x7x7", "7x7x7", 15, 1),
            fast("8x8x8, 2 first solutions", "8x8x8", 2, ""),
            fast("10x10x10, one first solution", "10x10x10", 1, ""),
            fast(
                "21x21x21, one first solution",
                "21x21x21",
                1,
                "",
                prepare="scramble 11x11x11 --random-state",
            ),
            fast("Gigaminx, 10 first solutions", "gigaminx", 10, "ryn"),
        ],
    ),
    Feature(
        "Methods",
        "chain",
        "As for chains.",
        [
            method("One solve by CFOP", "--method cfop", 1),
            method("500 by CFOP", "--method cfop", 500),
            method(
                "Fewest moves, 20 in 0.19 s each", "--method fmc --niss --time-limit 0.19", 20, ""
            ),
        ],
    ),
    Feature(
        "Scrambles",
        "text",
        "The tables are read, and the text is written.",
        [
            Case("One 3x3x3", "scramble 3x3x3", "ryn", count=1, prepare="warm"),
            Case("10,000 3x3x3s", "scramble 3x3x3", "ryn", count=10_000, prepare="warm"),
            Case("100,000 Dinos", "scramble dino", "ryn", count=100_000, prepare="warm"),
        ],
    ),
    Feature(
        "Sets of cases",
        "halves",
        "A miss for each sequence of half the longest length, divided by up to 8 symmetries. "
        "Each starts without tables.",
        [
            Case("F2L pairs", "cases 3x3x3 --step f2l --moves R,U,F --given f2l-1 --adjust U"),
            Case("ZBLL", "cases 3x3x3 --moves R,U,F --given eof2l --adjust U --slack 2"),
            Case("PLL, one more move", "cases 3x3x3 --given oll --adjust U --slack 1", ""),
            Case("PLL with slices", "cases 3x3x3 --metric stm --given oll --adjust U", ""),
        ],
    ),
]
