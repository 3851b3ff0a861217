"""The methods by which a `QP` is saved, loaded and handed to other tools."""

from typing import Any, Self

import numpy as np

from svmqp.files import PathLike
from svmqp.formats import exchange
from svmqp.language.blocks import Names
from svmqp.matrices import Matrices, as_dense


class Exchangeable:
    """The part of `QP` that reads and writes."""

    _stated: Matrices
    _finite: Matrices
    _names: Names
    _originals: dict[str, np.ndarray]

    def save(self, path: PathLike) -> None:
        """Write the QP with its names and fractions to the npz file `path`, for `load`.

        >>> from svmqp import QP
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     QP(P=[[2]], variable_names=["speed"]).save(f"{folder}/qp.npz")
        ...     QP.load(f"{folder}/qp.npz").variable_names
        ('speed',)
        """
        exchange.save(self._stated, self._originals, self._names, path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read at `path` what `save` wrote, or another tool's npz, JSON, MAT, MPS, QPS or LP file.

        The arrays may have our letters, or those of CVXOPT, quadprog or OSQP. Fractions that are
        written as text stay exact. A file that maximises f gives the QP that minimises −f.

        >>> from svmqp import QP
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     _ = Path(folder, "qp.json").write_text('{"P": [[2]], "q": ["1/4"]}')
        ...     QP.load(f"{folder}/qp.json").c
        array([0.25])
        """
        from svmqp.formats import naming, read_file

        arguments = read_file(path).arguments
        with naming(str(path)):
            return cls(**arguments)

    @classmethod
    def from_cvxpy(cls, problem: Any) -> Self:
        """The QP of a cvxpy `problem`. To maximise f is to minimise −f.

        The user's variables come first, under their names and in the order in which they were
        made, a matrix row by row. Atoms such as `pos` and `norm1` add variables after them. A
        parameter stands for its present value. What is not a QP raises InputError, which names it.

        >>> from svmqp import QP
        >>> import cvxpy as cp
        >>> w = cp.Variable(2, name="w")
        >>> QP.from_cvxpy(cp.Problem(cp.Minimize(cp.norm1(w)), [cp.sum(w) == 1])).variable_names
        ('w1', 'w2', 'abs1', 'abs2')
        """
        from svmqp.formats.from_cvxpy import read_cvxpy

        return cls(**read_cvxpy(problem).arguments)

    def save_mat(self, path: PathLike) -> None:
        """Write the MATLAB file `path`, to be solved with `quadprog(P, c, G, h, A, k)`.

        >>> from svmqp import QP
        >>> from tempfile import TemporaryDirectory
        >>> from scipy.io import loadmat
        >>> with TemporaryDirectory() as folder:
        ...     QP(P=[[2]], c=[3]).save_mat(f"{folder}/qp.mat")
        ...     loadmat(f"{folder}/qp.mat")["c"]
        array([[3.]])
        """
        exchange.save_mat(self._finite, path)

    def to_qpsolvers(self, *, sparse: bool = False) -> dict[str, Any]:
        """The arguments P, q, G, h, A, b of `qpsolvers.solve_qp`, which has no constant d.

        With `sparse`, the matrices are SciPy's sparse ones.

        >>> from svmqp import QP
        >>> QP(P=[[2]], c=[3]).to_qpsolvers()["q"]
        array([3.])
        """
        M = self._finite.as_sparse()
        dense = {} if sparse else {name: as_dense(getattr(M, name), name) for name in "PGA"}
        return exchange.common_letters(M._replace(**dense))

    def to_cvxopt(self) -> dict[str, Any]:
        """The arguments P, q, G, h, A, b of `cvxopt.solvers.qp`, which has no constant d.

        >>> from svmqp import QP
        >>> import cvxopt  # doctest: +SKIP
        >>> cvxopt.solvers.qp(**QP(P=[[2]], c=[-6]).to_cvxopt())["x"][0]  # doctest: +SKIP
        2.999...
        """
        return exchange.cvxopt_arguments(self.to_qpsolvers())
