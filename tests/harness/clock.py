"""A clock that lets a program wait for minutes in less than a second."""


def fast_clock(m, alarm=None):
    """The variables for tests/programs/fast_clock.c. It makes the alarm file after ten minutes."""
    return dict(LD_PRELOAD=m.built("fast_clock"), CLOCK_ALARM=alarm)
