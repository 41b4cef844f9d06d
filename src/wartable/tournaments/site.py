"""The addresses at which `wartable serve --results` shows a tournament."""

from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from wartable.engine.errors import BadInput, printable, unknown
from wartable.engine.game import OUTSIDE
from wartable.play.session import Notes, Session
from wartable.service.messages import parse
from wartable.service.service import MatchService
from wartable.tournaments.folder import ResultsFolder
from wartable.tournaments.games import GameResult, with_player_names
from wartable.tournaments.public import PublicNames, without_code
from wartable.tournaments.results import SavedTournament, load_game


def routes(results: SavedTournament, service: MatchService) -> list[BaseRoute]:
    names = PublicNames(results.terms)
    entrants = {shown: name for name, shown in names.shown.items()}
    rows = [_row(row, names) for row in results.standings()]
    standings = {"game": results.terms.game, "standings": rows}

    async def leaderboard(request: Request) -> Response:
        return JSONResponse(standings)

    async def games(request: Request) -> Response:
        shown = request.query_params.get("entrant", "")
        if shown not in entrants:
            raise BadInput(unknown("entrant", shown, entrants))
        name = entrants[shown]
        return JSONResponse([_line(result, name, names) for result in results.games_of(name)])

    async def replay(request: Request) -> Response:
        result = results.result(parse(request.path_params["number"], int))
        load = partial(_load, results.folder, result, names)
        return JSONResponse({"key": await service.add_public_replay(load)})

    return [
        Route("/api/results", leaderboard),
        Route("/api/results/games", games),
        Route("/api/results/games/{number}", replay, methods=["POST"]),
    ]


def _row(row: dict[str, Any], names: PublicNames) -> dict[str, Any]:
    reasons = {printable(names.in_text(one)): count for one, count in row["reasons"].items()}
    public = {key: value for key, value in row.items() if key != "id"}
    return public | {"name": names.shown[row["name"]], "reasons": reasons}


def _line(result: GameResult, name: str, names: PublicNames) -> dict[str, object]:
    seat = result.best_seat(name)
    return {
        "number": result.number,
        "seat": seat,
        "rivals": [names.shown[player] for player in result.players if player != name],
        "ending": result.ending(seat),
        "score": result.scores[seat],
        "forfeit": printable(names.in_text(result.forfeits.get(seat, ""))),
    }


def _load(folder: ResultsFolder, result: GameResult, names: PublicNames) -> Session:
    game, printed = load_game(folder, result), dict[str, str]()
    for output in game.printed:
        for move, text in output.items():
            printed[str(move)] = printed.get(str(move), "") + names.in_text(without_code(text))
    notes = Notes(printed=printed)
    if game.forfeit:
        notes["forfeit"] = names.in_text(game.forfeit)
    players = [
        OUTSIDE * recorded.startswith(OUTSIDE) + names.shown[name]
        for recorded, name in zip(game.match.players, result.players, strict=True)
    ]
    return Session(with_player_names(game.match, players), notes=notes)
