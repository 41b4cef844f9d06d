"""What one move costs the server."""

import json

import pytest
from support.service import InlineRunner, exchange, run, service_in

from wartable.service.messages import Join, NewMatch
from wartable.service.room import Connection
from wartable.store.database import Database
from wartable.store.seating import Visitor

ANN, BOB = Visitor("ann", False), Visitor("bob", False)


def last_message(connection):
    sent = [json.loads(connection.outbox.get_nowait()) for _ in range(connection.outbox.qsize())]
    return [message for message in sent if "match" in message][-1]["match"]


@pytest.mark.parametrize("terms", [{}, {"by_link": True}, {"by_link": True, "move_seconds": 60}])
def test_a_move_is_one_trip_and_one_write(tmp_path, monkeypatch, terms):
    trips, transactions = [], []
    run_job, transaction = InlineRunner.run, Database.transaction

    def counted_job(runner, *job):
        trips.append(job)
        return run_job(runner, *job)

    def counted_transaction(database, writing=False):
        transactions.append(writing)
        return transaction(database, writing)

    async def one_move(connection):
        before = last_message(connection)
        with monkeypatch.context() as patch:
            patch.setattr(InlineRunner, "run", counted_job)
            patch.setattr(Database, "transaction", counted_transaction)
            move = {"do": "play", "revision": before["revision"], "actions": before["legal"][:1]}
            yield json.dumps(move)
        assert last_message(connection)["revision"] == before["revision"] + 1

    async def scenario():
        async with service_in(tmp_path) as service:
            key = await service.create(ANN, NewMatch("field", ["human", "human"], **terms))
            if terms:
                invitation = (await exchange(service, ANN, key))[0]["room"]["invitation"]
                await service.join(BOB, key, Join(invitation, "Bob"))
            connection = Connection(ANN)
            await service.serve(connection, key, one_move(connection))

    run(scenario())
    assert (len(trips), sum(transactions)) == (1, 1)
    assert len(transactions) <= 4
