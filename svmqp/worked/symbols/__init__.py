"""The derivation of the dual in letters. Read `dual` first."""
