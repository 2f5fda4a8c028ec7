import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from validate_layout import InputError, acheck, arender_until_kept, check, render_until_kept


def as_async(function):
    async def awaited(*given):
        return await asyncio.to_thread(function, *given)

    return awaited


async def all_work_has_ended():
    for thread in threading.enumerate():
        if thread.name.startswith(("acheck", "arender")):
            await asyncio.to_thread(thread.join)


def test_async_functions_may_use_the_loops_own_pool(photo, gone, kept, generator, reviewer):
    async def main():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        loop = arender_until_kept(photo, as_async(generator(gone, kept)), "Japandi.", as_async(reviewer))
        return await asyncio.gather(loop, acheck(photo, gone, reviewer=as_async(reviewer)))

    run, result = asyncio.run(main())
    assert run.kept and len(run.attempts) == 2 and (result.overall, result.cost.calls) == ("FAIL", 1)


def test_a_plain_function_does_not_block_the_loop(photo, kept, reviewer):
    async def main():
        loop = asyncio.get_running_loop()

        def look(*given):
            asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop).result(60)
            return reviewer(*given)

        return await acheck(photo, kept, reviewer=look)

    assert asyncio.run(main()).overall == "PASS"


@pytest.mark.parametrize("during", ["generator", "reviewer", "plain generator"])
def test_nothing_is_called_after_cancelling(photo, gone, reviewer, during):
    calls, go_on = [], threading.Event()

    async def main():
        loop, reached = asyncio.get_running_loop(), asyncio.Event()

        async def step(name, value):
            calls.append(name)
            if name == during:
                reached.set()
                try:
                    await asyncio.Event().wait()
                finally:
                    calls.append("cancelled")
            return value

        def plain(*_):
            loop.call_soon_threadsafe(reached.set)
            go_on.wait()
            return gone

        generate = plain if during == "plain generator" else lambda *_: step("generator", gone)
        task = asyncio.create_task(arender_until_kept(photo, generate, "", lambda *_: step("reviewer", "")))
        await reached.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        go_on.set()
        await all_work_has_ended()
        return [*calls]

    expected = {"generator": ["generator", "cancelled"], "reviewer": ["generator", "reviewer", "cancelled"]}
    assert asyncio.run(main()) == expected.get(during, [])


def test_cancelling_takes_back_a_job_at_fal(photo, kept, fal):
    fal.fault = "stuck"

    async def main():
        task = asyncio.create_task(arender_until_kept(photo, lambda *_: kept, "", "fal:maker/model"))
        while not (fal.count("GET") or task.done()):
            await asyncio.sleep(0.01)
        task.cancel()
        await all_work_has_ended()

    asyncio.run(main())
    assert (fal.count("POST"), fal.count("PUT")) == (1, 1)


@pytest.mark.parametrize("hidden", [False, True])
def test_the_plain_calls_refuse_async_functions(photo, kept, generator, reviewer, hidden, recwarn):
    def wrong(function):
        return (lambda *given: as_async(function)(*given)) if hidden else as_async(function)

    with pytest.raises(InputError, match=r"reviewer is an async function.*acheck"):
        check(photo, kept, reviewer=wrong(reviewer))
    with pytest.raises(InputError, match="reviewer is an async function"):
        render_until_kept(photo, generator(kept), "", wrong(reviewer))
    with pytest.raises(InputError, match="generator is an async function"):
        render_until_kept(photo, wrong(generator(kept)), "", reviewer)
    assert not recwarn
