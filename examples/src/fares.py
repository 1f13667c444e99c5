"""Sums of money, in cents."""


# implements SPEC-005:AC-1
def share(cents, percent):
    return cents * percent // 100
