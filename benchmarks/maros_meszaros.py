"""How many Maros-Mészáros QPs each back-end certifies, and how far from the published optima.

Run `python -m benchmarks.maros_meszaros [BACKEND ...]`, with SVMQP_DATA naming the folder that
holds maros_meszaros/ and maros_meszaros_more/. Each has an npz file for each problem, and
optima.json. `certify` solves both the primal and the dual.
"""

import json
import os
import sys
from pathlib import Path

import svmqp

TIME_LIMIT = 20


def row(backend: str, optima: dict[Path, float]) -> str:
    errors, refused, wrong_verdicts = [], [], 0
    for path, optimum in optima.items():
        try:
            report = svmqp.certify(svmqp.QP.load(path), backend, time_limit=TIME_LIMIT)
            if report.passed:
                errors.append(abs(report.primal_objective - optimum) / max(1, abs(optimum)))
            else:
                refused.append(path.stem)
        except svmqp.SolverError:
            refused.append(path.stem)
        except (svmqp.InfeasibleError, svmqp.UnboundedError):
            wrong_verdicts += 1
    wrong_verdicts += sum(error > 1e-5 for error in errors)
    print(f"{backend} refused: {', '.join(refused)}", file=sys.stderr)
    return f"| {backend} | {len(errors)} | {len(refused)} | {wrong_verdicts} | {max(errors):.0e} |"


def main() -> None:
    optima = {
        index.with_name(f"{name}.npz"): optimum
        for index in sorted(Path(os.environ.get("SVMQP_DATA", "")).glob("maros_mes*/optima.json"))
        for name, optimum in json.loads(index.read_text()).items()
    }
    if not optima:
        sys.exit("Set SVMQP_DATA to the folder that holds maros_meszaros/.")
    print("| back-end | certified | not passed | wrong verdicts | largest error |")
    print("| --- | --- | --- | --- | --- |")
    for backend in sys.argv[1:] or svmqp.available_backends():
        print(row(backend, optima), flush=True)


if __name__ == "__main__":
    main()
