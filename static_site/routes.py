"""The addresses that the static site adds to the server's."""

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from static_site import watched_games
from static_site.own_bot import BotHost, summary_of, try_out
from wartable.engine.advice import Odds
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
        host.codes = await request.json()
        return JSONResponse({})

    async def trial(request: Request) -> Response:
        asked = await request.json()
        host.codes[asked["game"]] = asked["code"]
        so_far, rival = asked["so_far"], asked["rival"]
        game = try_out(host, asked["game"], rival, len(so_far))
        results = [*so_far, game["score"] if rival is None else int(bool(game["won"]))]
        return JSONResponse(game | {"results": results, "summary": summary_of(results, not rival)})

    async def exhibit(request: Request) -> Response:
        game = await request.json()
        return JSONResponse({"key": await runner.run(None, watched_games.add, **game)})

    async def delete_exhibits(_: Request) -> Response:
        await runner.run(None, watched_games.delete_all)
        return JSONResponse({})

    async def work(_: Request) -> Response:
        return JSONResponse(await runner.run(None, _work))

    return [
        Route("/api/matches/{key}/save", save),
        Route("/api/matches/{key}/odds", odds, methods=["POST"]),
        Route("/api/bot/code", set_code, methods=["POST"]),
        Route("/api/bot/trial", trial, methods=["POST"]),
        Route("/api/bot/exhibit", exhibit, methods=["POST"]),
        Route("/api/bot/exhibit", delete_exhibits, methods=["DELETE"]),
        Route("/api/work", work),
    ]


def _record(jobs: MatchJobs, key: str) -> bytes:
    return dumps(jobs.session(key).match)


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
