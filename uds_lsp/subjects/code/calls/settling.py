"""Evaluating each term once, with a result that does not depend on the order of the questions."""

from uds_lsp.subjects.code.calls.values import Given, Value

_DEEPEST = 40  # Each level takes several of Python's frames.
_MOST_STEPS = 20_000  # For one question. Generic types can expand without end.
Key = tuple[str, int, Given]


class _TooDeepError(Exception):
    def __init__(self, key: Key) -> None:
        self.key = key


class Settling:
    def __init__(self) -> None:
        self.cycles = 0  # It rises whenever a result rests on a cycle.
        self._settled: dict[Key, Value | None] = {}
        # A value that rests on a cycle depends on where the cycle was entered, so it serves one question.
        self._provisional: dict[Key, Value | None] = {}
        self._depth = self._steps = 0

    def evaluate(self, path: str, number: int, given: Given) -> Value | None:
        raise NotImplementedError

    def value(self, path: str, number: int, given: Given = ()) -> Value | None:
        """Return what a file's term stands for, with these values for its type variables."""
        key = (path, number, given)
        if not number or key in self._settled:
            return self._settled.get(key)
        return self._step(key) if self._depth else self._answer(key)

    def _answer(self, key: Key) -> Value | None:
        """Evaluate a long chain from its far end, a stretch at a time."""
        waiting, found = [key], None
        try:
            while waiting:
                try:
                    self._provisional.pop(waiting[-1], None)
                    found = self._step(waiting[-1])
                    waiting.pop()
                except _TooDeepError as error:
                    self._provisional[waiting[-1]] = None  # To meet it again is a cycle.
                    waiting.append(error.key)
        except RecursionError:
            return None
        finally:
            self._provisional, self._steps = {}, 0
        return found

    def _step(self, key: Key) -> Value | None:
        if key in self._provisional or self._steps > _MOST_STEPS:
            self.cycles += 1
            return self._provisional.get(key)
        if self._depth > _DEEPEST:
            raise _TooDeepError(key)
        cycles, self._provisional[key] = self.cycles, None
        self._depth += 1
        self._steps += 1
        try:
            found = self.evaluate(*key)
        finally:
            self._depth -= 1
            del self._provisional[key]
        (self._settled if cycles == self.cycles else self._provisional)[key] = found
        return found
