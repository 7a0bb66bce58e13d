"""The public operations: their table, and the formulas behind them."""
