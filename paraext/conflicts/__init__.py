"""Where two spans disagree: in a negation, a number, a name, an opposite, a role or a modal.

`words` and `comparison` lay the pairs out as arrays, and `places` says which words stand in each
other's place. A module for each kind lists its suspects, and `search` weighs them.
"""
