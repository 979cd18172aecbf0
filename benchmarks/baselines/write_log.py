"""Write a synthetic log of play: 12 weeks in order of time, with 20 rows a player on average."""

import sys

import numpy as np

path, rows = sys.argv[1], int(sys.argv[2])
draws = np.random.default_rng(1)
player = draws.integers(rows // 20, size=rows)
usual_time = draws.integers(86_400, size=rows // 20)[player]
start = 86_400 * draws.integers(20_822, 20_906, rows) + usual_time + draws.integers(7200, size=rows)
end = start + draws.exponential(3600, rows).astype(int)
with open(path, "w") as file:
    file.write("player,start,end\n")
    for some in np.array_split(np.argsort(start), rows // 50_000 + 1):
        times = [np.datetime_as_string(t[some].astype("M8[s]")).tolist() for t in (start, end)]
        lines = zip(player[some].tolist(), *times, strict=True)
        file.writelines(f"player-{number},{begun}Z,{ended}Z\n" for number, begun, ended in lines)
