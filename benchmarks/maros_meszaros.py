"""How many Maros-Mészáros QPs each back-end certifies, and how far from the published optima.

Run `python -m benchmarks.maros_meszaros [BACKEND ...]`, with SVMQP_DATA naming the folder that
holds maros_meszaros/: one npz file for each problem, and optima.json.
"""

import json
import os
import sys
from pathlib import Path

import svmqp

TIME_LIMIT = 20


def row(backend: str, folder: Path, optima: dict[str, float]) -> str:
    errors, refused, wrong_verdicts = [], [], 0
    for name, optimum in optima.items():
        qp = svmqp.QP.load(folder / f"{name}.npz")
        try:
            objective = svmqp.solve(qp, backend, time_limit=TIME_LIMIT).objective
            errors.append(abs(objective - optimum) / max(1, abs(optimum)))
        except svmqp.SolverError:
            refused.append(name)
        except (svmqp.InfeasibleError, svmqp.UnboundedError):
            wrong_verdicts += 1
    wrong_verdicts += sum(error > 1e-5 for error in errors)
    print(f"{backend} refused: {', '.join(refused)}", file=sys.stderr)
    return f"| {backend} | {len(errors)} | {len(refused)} | {wrong_verdicts} | {max(errors):.0e} |"


def main() -> None:
    folder = Path(os.environ.get("SVMQP_DATA", "")) / "maros_meszaros"
    if not folder.is_dir():
        sys.exit("Set SVMQP_DATA to the folder that holds maros_meszaros/.")
    optima = json.loads((folder / "optima.json").read_text())
    print("| back-end | certified | `SolverError` | wrong verdicts | largest error |")
    print("| --- | --- | --- | --- | --- |")
    for backend in sys.argv[1:] or svmqp.available_backends():
        print(row(backend, folder, optima), flush=True)


if __name__ == "__main__":
    main()
