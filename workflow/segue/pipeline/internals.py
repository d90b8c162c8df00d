"""Every use of what Snakemake does not document. tests/pipeline/test_internals.py tries each one.

Its documented features cannot rerun a job for a reason kept in the results folder, run a handler
from a module, set a variable for one rule's jobs, or tell a workflow how it is being run.
"""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from segue.errors import InputError
from segue.pipeline import ROOT, SNAKEFILE
from segue.pipeline.machine import prepare_job
from segue.pipeline.stamps import PlannedJob

if TYPE_CHECKING:
    from segue.pipeline.run import Run

# Always newer than any output, so a job that takes it as an input runs.
CLOCK = Path(".snakemake/settings-or-code-changed")
# Jobs, and the seconds in which they may start, unless --max-jobs-per-timespan says otherwise.
DEFAULT_RATE = (100, 1)


def say(level: int, message: str, plan: dict[str, Any] | None = None) -> None:
    """On the terminal and in Snakemake's log. A plan is for segue's logger plugin."""
    from snakemake.logging import logger

    logger.log(level, f"segue: {message}", extra={"plan": plan})


@contextmanager
def plain_errors() -> Iterator[None]:
    """Stop with the message alone."""
    try:
        yield
    except InputError as error:
        say(logging.ERROR, str(error))
        sys.exit(1)


@cache
def named_targets() -> frozenset[str]:
    """Snakemake tells a workflow of its targets only after it has read all rules. Its API gives none."""
    program = Path(sys.argv[0])
    if "snakemake" not in (program.stem, program.parent.name):
        return frozenset()
    from snakemake.cli import get_argument_parser

    return frozenset(get_argument_parser().parse_known_args()[0].targets or ())


def evaluated(value: Any, wildcards: Any, **offered: Any) -> Any:
    """A directive's value for one job. A function gets those of `offered` that it names."""
    from snakemake.common import get_input_function_aux_params

    return value(wildcards, **get_input_function_aux_params(value, offered)) if callable(value) else value


class Preparation:
    """A param that acts when a job unpickles it, which is before the script imports polars or numba.

    `shell.prefix` would do the same, but to every rule of a workflow that imports this one.
    """

    def __reduce__(self) -> tuple[Callable[[], None], tuple[()]]:
        return prepare_job, ()


class Snakemake:
    """The running Snakemake, as the module of segue's rules sees it. Make it before the first rule."""

    def __init__(self, workflow: Any) -> None:
        self._workflow, self._module = workflow, workflow.modifier
        self._importers_target = workflow.default_target
        self._watching = False
        self.imported = Path(workflow.main_snakefile).resolve() != Path(SNAKEFILE).resolve()
        self.in_remote_job: bool = workflow.remote_exec
        # Snakemake knows its executor only later, but a limit on nodes is what every remote one needs.
        on_one_machine = workflow.is_main_process and workflow.nodes is None
        self.local_cores: int | None = workflow.resource_settings.cores if on_one_machine else None
        top_config = workflow.modifier_stack[0].globals["config"]
        self.config: dict[str, Any] = workflow.config or top_config
        self.shares_config = self.imported and self.config is top_config
        # An importer's own `all` keeps its name.
        self.name_of_all = "segue_all" if self.imported and self._module.modify_rulename("all") == "all" else "all"
        self._refuse_what_cannot_work()

    def _refuse_what_cannot_work(self) -> None:
        if self._workflow.storage_settings.default_storage_provider:
            raise InputError(
                "--default-storage-provider cannot work: jobs lock, rename and memory-map files in the results "
                "folder, so it must lie on a mounted file system. Copy the results afterwards"
            )
        if self._module.path_modifier.modify("results") != "results":
            raise InputError("a module's prefix would part the results from their records; set the key results instead")
        rules = Path(str(self._workflow.current_basedir))
        if rules.resolve() != (ROOT / "workflow/rules").resolve():
            raise InputError(
                f"the rules in {rules} would run with the library of another copy, {ROOT}; "
                "import segue.pipeline.SNAKEFILE instead"
            )

    def limit_unless_given(self, resource: str, most: int) -> None:
        if resource not in self._workflow.global_resources:
            self._workflow.register_resource(resource, most)

    def default_resource(self, name: str) -> Callable[..., Any]:
        """What `--default-resources` gives a job, or None."""
        default = self._workflow.resource_settings._parsed_default_resources.get(name)
        return lambda wildcards, **offered: default.evaluate(wildcards, **offered).value

    def script_rules(self) -> dict[str, Any]:
        """segue's rules that run a script, by the names that they have in its own files."""
        return {name: proxy.rule for name, proxy in self._module.rule_proxies._rules.items() if proxy.rule.script}

    def supervise(self, run: Run) -> None:
        """After the last rule: stamp each of segue's rules, and tell `run` when the jobs begin and end."""
        if self.imported:
            self._workflow.default_target = self._importers_target
        self._end_with(run)
        planners = {rule: _planner(name, rule, run.results) for name, rule in self.script_rules().items()}
        for rule, plan in planners.items():
            self._stamp(rule, plan, on_planning=lambda: self._watch(run, planners))

    def _end_with(self, run: Run) -> None:
        """Snakemake calls no handler if there is nothing to be done, so this goes around the whole execution."""
        workflow, execute = self._workflow, self._workflow.execute

        def execute_and_end(*arguments: Any, **options: Any) -> None:
            execute(*arguments, **options)
            if self._watching and workflow.is_main_process and not workflow.dryrun:
                with plain_errors():
                    run.succeed()
                    if not self.imported:
                        jobs = workflow.dag.targetjobs
                        run.summarise({Path(path) for job in jobs for path in job.output or job.input})

        workflow.execute = execute_and_end

    def _lift_rate_limit(self) -> None:
        """Under any limit, each job that has ended wakes the scheduler once a second for the rest of the run."""
        scheduler = self._workflow.scheduler
        if self.local_cores and (rate := scheduler.job_rate_limiter) and (rate.max_jobs, rate.timespan) == DEFAULT_RATE:
            scheduler.job_rate_limiter = None

    def _stamp(self, rule: Any, plan: Callable[[Any], PlannedJob], on_planning: Callable[[], None]) -> None:
        from snakemake.io import ancient

        def clock(wildcards: Any) -> Any:
            on_planning()
            return ancient(str(CLOCK)) if plan(wildcards).is_finished() else str(CLOCK)

        rule.input_modifier = rule.input_modifier or rule.output_modifier
        rule.set_input(clock=clock)
        rule.set_params(
            preparation=Preparation(),
            stamp=lambda wildcards: plan(wildcards).stamp,
            job_name=lambda wildcards: plan(wildcards).name,
            results=lambda wildcards: str(plan(wildcards).results),
        )

    def _watch(self, run: Run, planners: dict[Any, Callable[[Any], PlannedJob]]) -> None:
        """Set the clock and join the handlers, as late as planning: an importer may set its own after the import."""
        if self._watching:
            return
        self._watching, workflow = True, self._workflow
        if workflow.is_main_process:
            CLOCK.mkdir(parents=True, exist_ok=True)
            os.utime(CLOCK)

        def start(logs: list[str]) -> None:
            if not self.imported:
                self._lift_rate_limit()
                jobs = {job.jobid: (job.name, job.wildcards_dict) for job in workflow.dag.needrun_jobs() if job.output}
                run.announce(jobs, self.local_cores, logs)
            with plain_errors():
                run.start()

        def record_touched(_: list[str]) -> None:
            for job in workflow.dag.finished_jobs if workflow.touch else ():
                if job.rule in planners:
                    planners[job.rule](job.wildcards).record_as_finished(list(map(Path, job.output)))

        def explain_failures(_: list[str]) -> None:
            run.fail()
            for job in sorted(workflow.scheduler.failed, key=lambda job: job.jobid):
                if job.rule in planners:
                    run.explain_failure(job.name, Path(job.log[0]), job.is_local)

        workflow._onstart = _before(workflow._onstart, start)
        workflow._onsuccess = _before(workflow._onsuccess, record_touched)
        workflow._onerror = _before(workflow._onerror, explain_failures)


def _before(handler: Callable[[Any], None], action: Callable[[Any], None]) -> Callable[[Any], None]:
    def both(log: Any) -> None:
        action(log)
        handler(log)

    return both


def _planner(name: str, rule: Any, results: Path) -> Callable[[Any], PlannedJob]:
    """From a job's wildcards to all that its stamp covers, as the rule declares it."""
    from snakemake.io import is_flagged

    params, inputs = dict(rule.params.items()), list(rule.input)
    script = Path(str(rule.basedir), rule.script)

    def files(value: Any, wildcards: Any) -> list[Any]:
        value = evaluated(value, wildcards)
        return [file for each in value for file in files(each, wildcards)] if isinstance(value, list) else [value]

    def plan(wildcards: Any) -> PlannedJob:
        paths = files(inputs, wildcards)
        return PlannedJob(
            results,
            rule=name,
            wildcards=dict(wildcards.items()),
            script=script,
            params={key: evaluated(value, wildcards) for key, value in params.items()},
            built_inputs=[Path(path) for path in paths if not is_flagged(path, "ancient")],
            given_inputs=[Path(path) for path in paths if is_flagged(path, "ancient")],
        )

    return plan
