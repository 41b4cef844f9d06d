"""The addresses that the static site adds to the server's."""

from functools import partial

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from static_site import bot_runs, watched_games
from static_site.own_bot import BotHost
from wartable.engine.advice import Odds
from wartable.engine.registry import find_game
from wartable.engine.saves import dumps
from wartable.service.jobs import JobRunner, MatchJobs


def routes(runner: JobRunner, host: BotHost) -> list[BaseRoute]:
    async def save(request: Request) -> Response:
        """A server keeps an unfinished match's record secret. The site has no need to."""
        return Response(await runner.run(None, _record, request.path_params["key"]))

    async def odds(request: Request) -> Response:
        asked = await request.json()
        job = (request.path_params["key"], asked["revision"], asked["seat"], asked["trials"])
        return Response(msgspec.json.encode(await runner.run(None, _odds, *job)))

    async def set_code(request: Request) -> Response:
        given = await request.json()
        host.codes, host.hung = given["codes"], given["hung"]
        return JSONResponse({})

    async def fault(request: Request) -> Response:
        return JSONResponse(await runner.run(None, _fault, request.path_params["key"]))

    run: bot_runs.Run | None = None

    async def step(request: Request) -> Response:
        """A request that has code begins a run."""
        nonlocal run
        asked = await request.json()
        if "code" in asked:
            run = bot_runs.Run(host, find_game(asked["game"]), asked["preset"], asked["code"])
        assert run is not None
        return JSONResponse(run.step())

    async def position(request: Request) -> Response:
        return Response(bot_runs.position(**await request.json()))

    async def exhibit(request: Request) -> Response:
        add = partial(watched_games.add, **await request.json())
        return JSONResponse({"key": await runner.run(None, add)})

    async def delete_exhibits(_: Request) -> Response:
        await runner.run(None, watched_games.delete_all)
        return JSONResponse({})

    async def work(_: Request) -> Response:
        return JSONResponse(await runner.run(None, _work))

    return [
        Route("/api/matches/{key}/save", save),
        Route("/api/matches/{key}/odds", odds, methods=["POST"]),
        Route("/api/bot/code", set_code, methods=["POST"]),
        Route("/api/matches/{key}/fault", fault),
        Route("/api/bot/step", step, methods=["POST"]),
        Route("/api/bot/position", position, methods=["POST"]),
        Route("/api/bot/exhibit", exhibit, methods=["POST"]),
        Route("/api/bot/exhibit", delete_exhibits, methods=["DELETE"]),
        Route("/api/work", work),
    ]


def _record(jobs: MatchJobs, key: str) -> bytes:
    return dumps(jobs.session(key).match)


def _fault(jobs: MatchJobs, key: str) -> object:
    return jobs.session(key).notes.get("bot_fault")


def _odds(jobs: MatchJobs, key: str, revision: int, seat: int, trials: int | None) -> Odds | None:
    if trials is None:
        return jobs.odds(key, revision, seat)
    session = jobs.session(key)
    return session.match.rough_odds(seat, trials) if session.revision == revision else None


def _work(jobs: MatchJobs) -> dict[str, object]:
    watched = watched_games.keys(jobs)
    with jobs.store.database.transaction() as sql:
        rows = sql.execute("SELECT key, game, updated FROM matches ORDER BY updated DESC")
        matches = [
            {"key": key, "game": game, "updated": updated}
            for key, game, updated in rows
            if key not in watched
        ]
    return {"matches": matches, "test_games": len(watched)}
