"""The parts of `check` and `check_formulation`: reading an answer, and naming its mistake."""
