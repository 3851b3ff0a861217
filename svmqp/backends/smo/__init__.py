"""The tuned SMO. Read `svmqp.train.smo` first: it has the plain algorithm.

1. `ascent.py` takes a block of the worst violators of the KKT conditions, and solves the dual on
   it. The gradient of all points is then updated with the rows of K whose α moved.
2. `pairs.py` solves a block by pair updates, and `newton.py` solves for all free α at once when the
   pairs no longer change which α are free.
3. `cache.py` keeps rows of K, which `entries.py` computes in float32 where that is fine enough.
4. `refine.py` takes that rough answer to full accuracy, on the points near the margin.
5. `driver.py` runs these. The checker then computes K again, and uses nothing of the solver's.

Where K is nearly the identity, `sparse.py` takes the place of the first four.
"""

from svmqp.backends.smo.driver import fit_smo, resume_smo

__all__ = ["fit_smo", "resume_smo"]
