"""How far a run has come and how long it will still take, from what its jobs are expected to cost."""

from dataclasses import dataclass, field
from typing import NamedTuple

# The pace is first taken from the table of costs, which counts for as much as this many seconds of the run's own.
TRUSTED_SECONDS = 10
# A job that outlasts its expected time still has this share ahead of it.
OVERDUE_SHARE = 0.1


class Step(NamedTuple):
    name: str
    cpu_seconds: float


class Plan(NamedTuple):
    """`steps` are the jobs by id, `cores` is None on a cluster, and `log` holds Snakemake's full output."""

    steps: dict[int, Step]
    cores: int | None
    log: str
    is_predictable: bool = True

    @staticmethod
    def of(steps: dict[int, tuple[str, float]], cores: int | None, log: str, is_predictable: bool) -> Plan:
        """From the plain values that the workflow attaches to its first message."""
        return Plan({job: Step(*step) for job, step in steps.items()}, cores, log, is_predictable)


@dataclass
class Forecast:
    """Times are seconds on any one clock. Jobs that are not in the plan are ignored."""

    plan: Plan
    began: float
    running: dict[int, float] = field(default_factory=dict)
    seconds_taken: dict[int, float] = field(default_factory=dict)

    def start(self, job: int, now: float) -> None:
        if job in self.plan.steps:
            self.running[job] = now

    def finish(self, job: int, now: float) -> None:
        if job in self.running:
            self.seconds_taken[job] = now - self.running.pop(job)

    def fail(self, job: int) -> None:
        self.running.pop(job, None)

    @property
    def is_done(self) -> bool:
        return len(self.seconds_taken) == len(self.plan.steps)

    def seconds_left(self, now: float) -> float:
        """The work that is left, over the work that the run has so far done in a second."""
        steps, cores = self.plan.steps, self.plan.cores or max(1, len(self.running))
        done = sum(steps[job].cpu_seconds for job in self.seconds_taken)
        slowness = (sum(self.seconds_taken.values()) + TRUSTED_SECONDS) / (done + TRUSTED_SECONDS)
        for job, started in self.running.items():
            done += min((now - started) / slowness, (1 - OVERDUE_SHARE) * steps[job].cpu_seconds)
        pace = (done + TRUSTED_SECONDS * cores) / (now - self.began + TRUSTED_SECONDS)
        return (sum(step.cpu_seconds for step in steps.values()) - done) / pace

    def line(self, now: float) -> str:
        minutes, seconds = divmod(round(now - self.began), 60)
        line = f"{minutes:3}:{seconds:02}  {self._count} done, {roughly(self.seconds_left(now))} left"
        if not self.running:
            return line
        oldest, *others = (self.plan.steps[job].name for job in self.running)
        return f"{line}; running {oldest}" + (f" and {len(others)} more" if others else "")

    def stopped(self) -> str:
        return (
            f"stopped with {self._count} done. The same command goes on from there. "
            f"Snakemake's full output is in {self.plan.log}"
        )

    @property
    def _count(self) -> str:
        return f"{len(self.seconds_taken):,} of {len(self.plan.steps):,} jobs"


def roughly(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(1, round(seconds / 10)) * 10} seconds"
    return f"about {seconds / 60:.0f} minutes" if seconds < 2 * 3600 else f"about {seconds / 3600:.1f} hours"
