"""The page's menu of examples, and its short guide. The tests solve each of them."""

EXAMPLES = {
    "Quadratic program": "minimise (x - 3)^2 + (y - 2)^2\nsubject to\n"
    "  x + y <= 4\n  x - y <= 2\n  x, y >= 0",
    "Linear program, with prices": "maximise 3 bread + 2 cake\nflour: 2 bread + cake <= 10\n"
    "oven: bread + 3 cake <= 15\nbread, cake >= 0",
    "Lagrange multipliers": "minimise x^2 + 2y^2\nsubject to x + y = 3",
    "One variable": "minimise x^2 - 2x\nsubject to 2 <= x <= 4",
    "Hard-margin SVM": "hard margin:\n(0, 0)-, (2, 0)+, (0, 2)+, (3, 3)+",
    "Soft-margin SVM": "soft margin, C = 3/10:\n(1, 1)+, (1, -1)+, (-1, 0)-",
    "Lasso": "X = [1 0; 1 1; 1 2]\nt = (1, 2, 2)\nminimise 1/2 ||X w - t||^2 + ||w||_1",
    "On a circle (not convex)": "minimise x^2 + 2y^2\nsubject to x^2 + y^2 = 1",
    "Infeasible": "minimise x^2 + y^2\nsubject to\n  x + y <= 1\n  x >= 1\n  y >= 1",
}

# What to know, and a whole problem that shows it
GUIDE = [
    ("Start with min or max. Put each constraint on a line.", "max 5a + 4b\na + b <= 5\nb >= 3"),
    ("Or use one line. Powers have ^, and * is optional.", "min x^2 + 1/2 y^2 st x + 2y = 3"),
    ("A constraint may have a name, and two sides.", "max x\nbudget: 0 <= 2x <= 7"),
    ("Absolute values, norms and max work too.", "min |x - 1| + max(0, 2 - x)"),
    ("Give a vector or a matrix a name first.", "t = (3, 1, 2)\nmin ||x - t||^2 st sum(x) = 1"),
    ("A small problem may be curved, or not convex.", "max x y st x^2 + y^2 <= 2"),
    ("For an SVM, list the points with their signs.", "soft margin, C = 1: (0,0)-, (2,0)+, (0,2)+"),
    ("Or paste them from a spreadsheet, with the label last.", "0\t0\t-1\n2\t0\t1\n0\t2\t1"),
]
