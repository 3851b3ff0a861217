"""`ProblemModel`: a solution that predicts on new points, and can be saved."""

from typing import Any, Self

import numpy as np

from svmqp.arrays import as_positive
from svmqp.display.text import listing, printable
from svmqp.errors import SolverError
from svmqp.files import PathLike
from svmqp.formats.archive import opened_archive, write_archive
from svmqp.kernels.given import KernelLike
from svmqp.problems.degeneracy import settled
from svmqp.problems.prediction import Predictor
from svmqp.problems.solution import Solution
from svmqp.problems.storage import contents_of, read_contents
from svmqp.qp.kkt import check_kkt
from svmqp.qp.stats import stats_of
from svmqp.tolerances import DEFAULT_TOL


class ProblemModel(Solution, Predictor):
    """What `fit` gives: a `Solution` with `predict`, `decision_function`, `save` and `load`.

    Like any solution it has its `problem`, `report`, `form` and `raw`, and the `backend` with its
    `status`, `iterations` and `seconds`.

    >>> from svmqp import fit, problems
    >>> model = fit(problems.lasso([1, 2], [2, 4], penalty=5), "active-set")
    >>> model.w.round(9), round(model.to_dict()["objective"], 9)
    (array([1.]), 7.5)
    """

    def save(self, path: PathLike) -> None:
        """Write the problem and the answer to the npz file `path`, for `load`."""
        name, contents = self._contents()
        write_archive(path, name, contents | stats_of(self) | {"form": self.form})

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        kernel: KernelLike | None = None,
        tol: float = DEFAULT_TOL,
        strict: bool = True,
    ) -> Self:
        """The model that `save` wrote to `path`, checked again at `tol` against its own data.

        One that fails its check raises SolverError, or is returned if `strict` is False. A file
        holds no code, so a kernel of your own must be given again as `kernel`.

        >>> from tempfile import TemporaryDirectory
        >>> from svmqp import fit, problems
        >>> with TemporaryDirectory() as folder:
        ...     fit(problems.lasso([1, 2], [2, 4], 5)).save(f"{folder}/model.npz")
        ...     ProblemModel.load(f"{folder}/model.npz").predict([3]).round(9)
        array([3.])
        """
        tol = as_positive(tol, "tol")
        with opened_archive(path) as stored:
            if stored["form"] not in ("primal", "dual"):
                raise ValueError("the form is unknown")
            origin = {
                "form": stored["form"],
                "backend": printable(str(stored["backend"])),
                "status": printable(str(stored["status"])),
                "iterations": None if stored["iterations"] is None else int(stored["iterations"]),
                "seconds": float(stored["seconds"]),
            }
            model = cls._from_contents(stored, kernel, tol, origin)
        if strict and not model.report.passed:
            failed = listing("", [check.label for check in model.report.failures])
            raise SolverError(
                f"The model in {str(path)!r} fails its checks at tol={tol:g}: {failed}. Either it "
                "did so when it was saved, or the file or the kernel has changed. Fit it again, or "
                "load it with strict=False and read its report.",
                model,
            )
        return model

    def _contents(self) -> tuple[str, dict[str, Any]]:
        return contents_of(self.problem, np.concatenate(self.point))

    @classmethod
    def _from_contents(
        cls, stored: dict[str, Any], kernel: KernelLike | None, tol: float, origin: dict[str, Any]
    ) -> Self:
        problem, z = read_contents(stored, kernel)
        qp = problem.primal()
        report = check_kkt(qp, *qp.sparse.split(z), tol=tol)
        return cls(**settled(problem, z, report, move=False), **origin)

    @property
    def _w_is_zero(self) -> bool:
        weights = self.problem.weights
        return weights is not None and not self.point.x[self.problem.places[weights.name]].any()
