"""What the picture of a problem in one or two variables shows, before anything is drawn.

Read `scene.py` first: it turns a problem into functions of a point. `window.py` chooses the part of
the plane to show, and `outlines.py` traces the feasible region and the contours in it. Matplotlib
(`svmqp.plot`), the website (`svmqp.web`) and the handouts (`sketch.py`) all draw these outlines.
"""
