"""`jevc backtest`: how often each rule would have fired on past work."""
