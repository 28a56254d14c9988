"""Who is right? Sets the leading answers beside a vote and Dawid-Skene, on each data set that has a key.

pip install crowd-kit matplotlib
python benchmarks/who_is_right.py --plot docs/calibration.svg
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from tests.support.keyed import SETS, Keyed, calibration, calibration_error

Forecasts = list[tuple[float, bool]]
RULINGS = 20


def by_vote(data: Keyed) -> tuple[float, Forecasts]:
    """A tie earns its share. The forecast is the smoothed share of the votes."""
    votes: dict[object, Counter[object]] = defaultdict(Counter)
    for question, _, answer in data.ballots:
        votes[question][answer] += 1
    earned, forecasts = [], []
    for question, right in data.right.items():
        cast = votes[question]
        top = [answer for answer in cast if cast[answer] == max(cast.values())]
        earned.append((right in top) / max(1, len(top)))
        forecasts += [((cast[first] + 1) / (cast.total() + len(cast) + 1), first == right) for first in top[:1]]
    return fmean(earned), forecasts


def by_dawid_skene(data: Keyed) -> tuple[float, Forecasts] | None:
    """None where the answers are too many for a table of each against each, for every source."""
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    answers = {answer: number for number, answer in enumerate(dict.fromkeys(answer for *_, answer in data.ballots))}
    if len(answers) > 2000:
        return None
    rows = [(repr(question), source, answers[answer]) for question, source, answer in data.ballots]
    chances = DawidSkene(n_iter=50).fit_predict_proba(pd.DataFrame(rows, columns=["task", "worker", "label"]))
    chosen = ((chances.loc[repr(q)], answers.get(right)) for q, right in data.right.items() if repr(q) in chances.index)
    forecasts = [(row.max(), row.idxmax() == right) for row, right in chosen]
    return sum(is_right for _, is_right in forecasts) / len(data.right), forecasts


class Ours:
    def __init__(self, data: Keyed, ledger: Path) -> None:
        self._data, self._ledger = data, ledger
        self._debate("run", data.folder / "claims.csv", "--config", data.config)
        self.positions = self._export()
        self.leaders = [position for position in self.positions if position["leading"]]
        keyed = {position["topic"] for position in self.positions}
        self.queue = [i["topic"] for i in json.loads(self._debate("review", "--json"))["items"] if i["topic"] in keyed]

    def wrong_leaders_in(self, topics: list[str]) -> float:
        wrong = {leader["topic"] for leader in self.leaders if not self._data.is_right(leader)}
        return len(wrong.intersection(topics)) / len(wrong)

    def after_rulings(self) -> tuple[int, int]:
        """How many more leaders are right: of the questions ruled on, and of the others."""
        right = {position["topic"]: position["id"] for position in self.positions if self._data.is_right(position)}
        ruled = [topic for topic in self.queue if topic in right][:RULINGS]
        for topic in ruled:
            self._debate("rule", right[topic], "--why", "By the key.")
        before, after = (
            {p["topic"] for p in positions if p["leading"] and self._data.is_right(p)}
            for positions in (self.positions, self._export())
        )
        direct = len(after.intersection(ruled)) - len(before.intersection(ruled))
        return direct, len(after) - len(before) - direct

    def _export(self) -> list[dict[str, Any]]:
        positions = map(json.loads, self._debate("export", "--all", "--format", "jsonl").splitlines())
        return [position for position in positions if self._data.question(position) in self._data.right]

    def _debate(self, *arguments: object) -> str:
        command = [sys.executable, "-m", "orchestrator", *map(str, arguments), "--ledger", str(self._ledger)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def measure(data: Keyed, plotted: dict[str, Forecasts]) -> Iterator[tuple[str, str]]:
    (voted, vote_forecasts), rival = by_vote(data), by_dawid_skene(data)
    with tempfile.TemporaryDirectory() as folder:
        ours = Ours(data, Path(folder) / "ledger.db")
        direct, learned = ours.after_rulings()
    plotted[data.folder.name] = [(leader["probability"], data.is_right(leader)) for leader in ours.leaders]
    everything = [(p["probability"], data.is_true(p)) for p in ours.positions if p["probability"] is not None]
    yield "Right: ours", f"{data.share_right(ours.leaders):.3f}"
    yield "Right: a vote", f"{voted:.3f}"
    yield "Right: Dawid-Skene", f"{rival[0]:.3f}" if rival else "-"
    yield "Calibration error: our leaders", f"{calibration_error(plotted[data.folder.name]):.3f}"
    yield "Calibration error: all our positions", f"{calibration_error(everything):.3f}"
    yield "Calibration error: a vote", f"{calibration_error(vote_forecasts):.3f}"
    yield "Calibration error: Dawid-Skene", f"{calibration_error(rival[1]):.3f}" if rival else "-"
    yield "Questions in the queue", f"{len(ours.queue) / len(data.right):.0%}"
    yield "Wrong leaders in the queue", f"{ours.wrong_leaders_in(ours.queue):.0%}"
    yield "Wrong leaders in its first fifth", f"{ours.wrong_leaders_in(ours.queue[: len(ours.queue) // 5]):.0%}"
    yield f"Leaders that {RULINGS} rulings mend", f"{direct:+}"
    yield "And on other questions", f"{learned:+}"


def plot(forecasts: Mapping[str, Forecasts], path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "calibration"}
    figure, axes = plt.subplots(figsize=(5, 5), layout="constrained")
    axes.plot([0.3, 1], [0.3, 1], color="grey", linestyle="dotted", label="perfect")
    for (name, pairs), marker in zip(forecasts.items(), "osv^D", strict=False):
        axes.plot(*zip(*calibration(pairs), strict=True), marker=marker, label=name)
    axes.set(xlabel="Probability given to the leader", ylabel="Share of those leaders that are right", aspect="equal")
    axes.legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("DEBATE_DATA", "../shared/data"))
    parser.add_argument("--sets", nargs="+", default=SETS, help="folders with claims.csv, gold.csv and debate.toml")
    parser.add_argument("--plot", type=Path, help="where to draw the calibration")
    options = parser.parse_args()
    if missing := [name for name in options.sets if not (options.data / name).is_dir()]:
        parser.error(f"no {missing[0]} in {options.data}; pass --data or set DEBATE_DATA")

    plotted: dict[str, Forecasts] = {}
    columns = [dict(measure(Keyed(options.data / name), plotted)) for name in options.sets]
    print(" " * 38 + "".join(f"{name:>12}" for name in options.sets))
    for row in columns[0]:
        print(f"{row:<38}" + "".join(f"{column[row]:>12}" for column in columns))
    print(f"Mean calibration error of our leaders: {fmean(map(calibration_error, plotted.values())):.3f}")
    if options.plot:
        plot(plotted, options.plot)


if __name__ == "__main__":
    main()
