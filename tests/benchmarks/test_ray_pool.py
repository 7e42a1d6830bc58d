"""Against a stand-in for Ray, with its own exceptions. `test_jobs` has a real cluster."""

from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from runnerup.benchmarks.jobs import pool, ray_pool

exceptions = pytest.importorskip("ray.exceptions")


@pytest.fixture
def ray(monkeypatch):
    fake = SimpleNamespace(exceptions=exceptions, errors=[], asked=[], slept=[])

    def submit(call):
        (future := Future()).set_result(None)
        return SimpleNamespace(future=lambda: future, call=call)

    def get(task):
        if fake.errors:
            raise fake.errors.pop()
        return task.call()

    def options(**resources):
        fake.asked.append(resources)
        return SimpleNamespace(remote=submit)

    vars(fake).update(
        get=get,
        is_initialized=lambda: True,
        nodes=lambda: [{"Alive": True, "Resources": {"CPU": 4, "GPU": 1}}],
        remote=lambda **_: lambda _: SimpleNamespace(options=options),
    )
    monkeypatch.setattr(ray_pool, "_import_ray", lambda: fake)
    monkeypatch.setattr(pool.time, "sleep", fake.slept.append)
    return fake


def run(jobs=1, **needs):
    def job():
        return 7

    job.needs = pool.Needs(**needs)
    return [outcome for _, outcome in ray_pool.RayPool("auto", 2).run([job] * jobs)]


@pytest.mark.parametrize(("device", "gpus"), [("cpu", 0), ("cuda", 1), ("cuda:0", 1), ("auto", 1)])
def test_a_job_asks_for_its_threads_and_its_device(ray, device, gpus):
    assert run(threads=3, device=device) == [7]
    assert ray.asked == [{"num_cpus": 3, "num_gpus": gpus}]


@pytest.mark.parametrize("needs", [{"threads": 5}, {"device": "cuda:1"}])
def test_a_job_that_no_node_can_run_is_refused(ray, needs):
    with pytest.raises(ValueError, match="no node of the Ray cluster"):
        run(**needs)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (exceptions.RuntimeEnvSetupError("no pip"), "can't start a job.*no pip"),
        (exceptions.TaskCancelledError(), "cancelled"),
    ],
)
def test_what_another_attempt_cannot_mend_stops_at_once(ray, error, cause):
    ray.errors += [error] * 4
    with pytest.raises(ChildProcessError, match=cause):
        run()
    assert len(ray.asked) == 1


def test_a_job_that_ran_out_of_memory_waits_for_another_to_end_or_else_for_a_while(ray):
    ray.errors += [exceptions.OutOfMemoryError("full")]
    assert (run(jobs=3), ray.slept) == ([7] * 3, [])
    ray.errors += [exceptions.OutOfMemoryError("full")] * 3
    assert (run(), ray.slept) == ([7], [5, 10, 15])
