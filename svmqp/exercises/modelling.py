"""Lesson 16: a word problem, its prices and its ranges."""

from typing import Any

import svmqp
from svmqp.exercises.grader import as_text, grade, hinted
from svmqp.grading import expect_close, typed
from svmqp.qp.report import Report

_FARM = """
    max 5 wheat + 4 beans
    land: wheat + beans <= 12
    labour: 2 wheat + beans <= 18
    water: wheat + 3 beans <= 30
    wheat, beans >= 0
"""


@grade.exercise("16.1")
def farm_model(model: Any) -> Report:
    work = as_text(model, "model", "max 2 wheat + beans st wheat <= 1; beans <= 1")
    hint = "Maximise the profit. Each resource gives one constraint, and no area is negative."
    return hinted(svmqp.check_formulation(svmqp.parse(_FARM), work), hint)


@grade.exercise("16.2")
def plan_and_prices(plan: Any, prices: Any) -> None:
    hint = "Sketch the feasible set, and compare the profits at its vertices."
    expect_close(typed.vector(plan, "plan", 2, "wheat and then beans"), [6, 6], hint)
    mistakes = {
        "More of a resource cannot lower the profit, so no price is negative.": [-3, -1, 0],
        "Give the prices in the order land, labour, water.": [1, 3, 0],
    }
    hint = "The plan is right. A resource that is left over has the price 0. The resources "
    hint += "for a hectare of each crop are worth exactly its profit."
    prices = typed.vector(prices, "prices", 3, "one for each resource")
    expect_close(prices, [3, 1, 0], hint, mistakes=mistakes)


@grade.exercise("16.3")
def range_of_land(land: Any, gain: Any) -> None:
    mistakes = {
        "Both areas are at least 0 in that range, but the water must be enough too.": [9.0, 18.0],
        "Those are the changes. Give the areas themselves.": [-3, 6 / 5],
    }
    hint = "Solve the two active constraints with A hectares. For which A is that plan feasible?"
    land = typed.vector(land, "land", 2, "the least area and the greatest")
    expect_close(land, [9, 66 / 5], hint, mistakes=mistakes)
    wrong_gains = {
        "The price holds only inside its range, and 15 hectares are outside it.": 9,
        "That is the new profit. Give the rise.": 54 + 18 / 5,
    }
    hint = "The range is right. What is the price of land beyond it?"
    expect_close(gain, 18 / 5, hint, mistakes=wrong_gains)


@grade.exercise("16.4")
def range_of_profit(profit: Any) -> None:
    mistakes = {"Those are the changes. Give the profits themselves.": [-1, 3]}
    hint = "Let wheat earn p, and solve for the prices of land and labour. Neither may be negative."
    profit = typed.vector(profit, "profit", 2, "the least profit and the greatest")
    expect_close(profit, [4, 8], hint, mistakes=mistakes)
