"""What a traveller gets back."""

from src.fares import share


# implements SPEC-004:AC-1, AC-2
def on_cancelling(fare, hours_ahead):
    return fare if hours_ahead >= 24 else fare - share(fare, 10)


# implements SPEC-004:AC-3
def on_delay(fare, minutes_late):
    return share(fare, 50) if minutes_late >= 60 else 0
