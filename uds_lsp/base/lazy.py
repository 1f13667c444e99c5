"""An attribute that is worked out when it is first read."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property:  # noqa: N801
        """The standard one without its lock, as Python has it from 3.12.

        A job may give way inside such a property. Whoever then read it would wait for that lock while
        holding the turn that the job needs to go on, and the server would stand still.
        """

        def __init__(self, function):
            self._function, self._name = function, function.__name__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self._name] = self._function(instance)
            return value
