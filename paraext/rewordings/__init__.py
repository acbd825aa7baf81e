"""Rewordings that recur: the words and short phrases that stand in each other's place in links."""
