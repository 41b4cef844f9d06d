"""Many environments behind one call into compiled code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import currentframe
from traceback import walk_stack
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, iterate
from gymnasium.wrappers.vector import NormalizeReward, RecordEpisodeStatistics, TransformReward
from numpy.typing import NDArray

from wartable.encoding.buffer import LARGEST
from wartable.encoding.observer import Array, Observation, as_array, masks_in, numbers_in, to_array
from wartable.engine.contract import NOBODY
from wartable.engine.dice import Seed
from wartable.engine.errors import BadInput, IllegalMove, quoted, unknown
from wartable.engine.game import Game
from wartable.engine.registry import GameArgument
from wartable.rl.arena import RENDERING, Arena, BaseEnv, Mask, winner_flags
from wartable.rl.batch import Batch
from wartable.rl.episodes import EVERY_SEAT, Episodes

Flags = NDArray[np.bool_]
Info = dict[str, Any]

MOST_ENVS = 1_000_000
NO_LIMIT = 1 << 60

# What `call` reaches: a single env's methods, each done for a whole batch, and its attributes.
METHODS: dict[str, Callable[..., Iterable[Any]]] = {
    "action_masks": lambda envs: envs.action_masks(),
    "bot_action": lambda envs, *args, **kwargs: envs.bot_actions(*args, **kwargs).tolist(),
    "render": lambda envs: envs.render(),
}
SPACES = ("action_space", "observation_space")
ATTRIBUTES = (*SPACES, "action_names", "layout", "metadata", "render_mode", "scale", "spec")


class BatchArrays:
    """What a batch has written. These lie over its own memory, so a caller must be given copies.

    Making them anew at each step would cost a twentieth of the step.
    """

    def __init__(self, batch: Batch) -> None:
        results, count = batch.results, len(batch.runs)
        self.batch = batch
        self.rewards = as_array(results.rewards, np.float64)
        if batch.setup.seat == EVERY_SEAT:
            self.rewards = self.rewards.reshape(count, -1)
        self.terminated = as_array(results.terminated, np.bool_)
        self.truncated = as_array(results.truncated, np.bool_)
        self.finished = as_array(results.finished, np.bool_)
        self.winners = as_array(results.winners, np.int64)
        self.scores = as_array(results.scores, np.int64).reshape(count, -1)
        self.seats = as_array(batch.viewers, np.int64)
        self.every_env = np.ones(count, np.bool_)
        # Of the buffer's rows, the one that each env's agent sees now. None means all.
        self.rows = None if batch.rows_each == 1 else as_array(batch.rows, np.int64)
        self._share_buffer()

    def numbers(self) -> Array:
        if self._buffer is not self.batch.buffer:
            self._share_buffer()
        return self._numbers

    def masks(self) -> NDArray[np.int8]:
        if self._buffer is not self.batch.buffer:
            self._share_buffer()
        return self._masks

    def _share_buffer(self) -> None:
        """A batch whose encoding cannot `update` has a new buffer at every step."""
        self._buffer = self.batch.buffer
        self._numbers, self._masks = numbers_in(self._buffer), masks_in(self._buffer)


class GameVectorEnv(BaseEnv, VectorEnv[Observation, NDArray[np.int64], NDArray[Any]]):
    # A pickle from the first release has neither of these of its own.
    metadata = RENDERING | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    _most_steps = NO_LIMIT

    def __init__(
        self,
        game: GameArgument,
        num_envs: int = 1,
        *,
        opponent: Any = None,
        seat: int | str | None = 0,
        strict: bool = False,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        super().__init__(Arena.new(game, seat, opponent, strict, options), render_mode)
        setup = self._arena.setup
        numbers_each = setup.rules.seats * max(setup.encoding.size, setup.action_count)
        self.num_envs = _checked("num_envs", num_envs, min(MOST_ENVS, LARGEST // numbers_each))
        if max_episode_steps not in (None, -1):  # Gymnasium takes both to mean no limit
            self._most_steps = _checked("max_episode_steps", max_episode_steps, LARGEST)
        self.metadata = RENDERING | {"autoreset_mode": _checked_autoreset(autoreset_mode)}
        self.single_observation_space = self._arena.observation_space()
        self.single_action_space = self._arena.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._batch: BatchArrays | None = None

    @property
    def autoreset_mode(self) -> AutoresetMode:
        return AutoresetMode(self.metadata["autoreset_mode"])

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
        out: Observation = None,
    ) -> tuple[Observation, Info]:
        _check_out(out, self.observation_space)
        if self._arena.setup.seat == EVERY_SEAT:
            self._refuse_one_reward_wrappers()
        wanted = _checked_mask((options or {}).get("reset_mask"), self.num_envs)
        if seed is None and self._runs:
            self._restart(wanted)
        else:
            self._start(seed, wanted)
        # In self-play, every observation needs its seat.
        told = None if self._arena.setup.seat == EVERY_SEAT else wanted
        return self._observations(self._batched().rows, out), self._seat_info(told)

    def step(
        self, actions: NDArray[np.int64], out: Observation = None
    ) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        """With `out`, the observations are written there and not into new arrays."""
        given, arrays, mode = np.asarray(actions), self._batched(), self.metadata["autoreset_mode"]
        batch = arrays.batch
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise IllegalMove(
                f"Give one action for each env, as integers of shape ({self.num_envs},). "
                f"These are {given.dtype} of shape {given.shape}."
            )
        _check_out(out, self.observation_space)
        if mode is AutoresetMode.DISABLED and (spent := batch.spent()):
            raise ResetNeeded(f"Env {spent[0]} has ended. Call reset() with a reset_mask first.")
        batch.step(np.ascontiguousarray(given, np.int64).data)
        self._reply_to_waiting(batch)
        results, rewards = batch.results, arrays.rewards.copy()
        terminated, truncated = arrays.terminated.copy(), arrays.truncated.copy()
        info = _result_info(arrays, self._arena.game) if results.has_finishes else {}
        if results.has_ends and mode is AutoresetMode.SAME_STEP:
            ended = terminated | truncated
            info = self._final_info(ended, info)
            self._restart(ended)
        observations = self._observations(arrays.rows, out)
        return observations, rewards, terminated, truncated, info | self._seat_info()

    def action_masks(self) -> Mask:
        arrays = self._batched()
        masks, rows = arrays.masks(), arrays.rows
        return masks.copy() if rows is None else masks.take(rows, axis=0)

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each env, drawn evenly with `np_random`."""
        seed = Seed.of(self.np_random.bit_generator.random_raw())
        return to_array(self._batched().batch.random_actions(seed), np.int64)

    def bot_actions(self, bot: str = "expert") -> NDArray[np.int64]:
        """The action that a built-in bot would take in each env. It changes nothing."""
        return to_array(self._batched().batch.bot_actions(self._arena.bot(bot)), np.int64)

    def render(self) -> tuple[Any, ...]:
        return tuple(self._render(run) for run in self._runs)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each env, what a single env's method returns or its attribute holds."""
        if name in METHODS:
            return tuple(METHODS[name](self, *args, **kwargs))
        if name == "save":
            raise AttributeError("A batch saves one env at a time. Call save(path, index) on it.")
        if name not in ATTRIBUTES:
            raise AttributeError(unknown("attribute", name, [*METHODS, *ATTRIBUTES]))
        return (getattr(self, f"single_{name}" if name in SPACES else name),) * self.num_envs

    get_attr = call  # as in Gymnasium's own batches

    def _refuse_one_reward_wrappers(self) -> None:
        """Before NumPy fails in them. A batch is not told of its wrappers, but they call it."""
        for frame, _ in walk_stack(currentframe()):
            if (wrapper := frame.f_locals.get("self")) is self:
                continue
            kind = type(wrapper)
            if isinstance(wrapper, NormalizeReward | RecordEpisodeStatistics):
                raise BadInput(
                    f"{kind.__name__} needs one reward for each env, but self-play gives one for "
                    "each seat. First pick a seat's, as in "
                    "TransformReward(envs, lambda rewards: rewards[:, 0])."
                )
            if kind is TransformReward or not kind.__module__.startswith("gymnasium."):
                return  # it may leave one reward for each env

    # Stepping

    def _batched(self) -> BatchArrays:
        """Its batch steps the same runs that this holds."""
        if self._batch is None or not self._runs:
            self._run()
            arena = self._arena
            batch = Batch(arena.setup, self._runs, arena.observer.is_narrow, self._most_steps)
            self._batch = BatchArrays(batch)
        return self._batch

    def _start(self, seed: int | Sequence[int | None] | None, wanted: Flags) -> None:
        places = range(self.num_envs)
        if seed is None or isinstance(seed, int | np.integer):
            super().reset(seed=None if seed is None else int(seed))
            seed = [None if seed is None else int(seed) + place for place in places]
        if len(seed) != self.num_envs:
            raise BadInput(f"Give one seed, or a seed for each of {self.num_envs} envs.")
        lasts: Sequence[Episodes | None] = [*self._runs] or [None for _ in places]
        self._batch = None
        self._runs = [
            last if last and not fresh else self._arena.begin(one, last)
            for one, fresh, last in zip(seed, wanted, lasts, strict=True)
        ]
        self._reply(self._runs)

    def _restart(self, wanted: Flags) -> None:
        batch = self._batched().batch
        batch.restart(wanted.nonzero()[0].tolist())
        self._reply_to_waiting(batch)

    def _reply_to_waiting(self, batch: Batch) -> None:
        if batch.waiting:
            self._reply([self._runs[place] for place in batch.waiting])
            batch.report_waiting()

    # What the caller is given

    def _observations(self, rows: Array | None, out: Observation = None) -> Observation:
        return self._arena.observer.observe_rows(self._batched().numbers(), rows, out)

    def _seat_info(self, where: Flags | None = None) -> Info:
        if not self._arena.tells_seat:
            return {}
        arrays = self._batched()
        if where is None:
            return {"seat": arrays.seats.copy(), "_seat": arrays.every_env.copy()}
        return _info(where, seat=arrays.seats * where)

    def _final_info(self, ended: Flags, results: Info) -> Info:
        """What same-step autoreset keeps of the episodes that are about to be replaced."""
        rows = self._batched().rows
        rows = ended.nonzero()[0] if rows is None else rows[ended]
        lasts = iterate(self.observation_space, self._observations(rows))
        final = np.full(self.num_envs, None, object)
        final[ended] = np.fromiter(lasts, object, len(rows))
        return _info(ended, final_obs=final, final_info=results | self._seat_info(ended))

    def __getstate__(self) -> dict[str, Any]:
        unspent = [place for place, run in enumerate(self._runs) if not run.is_spent]
        steps = [run.steps for run in self._runs]
        return super().__getstate__() | {"_batch": None, "unspent": unspent, "steps": steps}

    def __setstate__(self, state: dict[str, Any]) -> None:
        unspent, steps = set(state.pop("unspent")), state.pop("steps", None)
        super().__setstate__(state)
        for place, run in enumerate(self._runs):
            run.is_spent = place not in unspent
            run.steps = steps[place] if steps else 0


def _info(where: Flags, **values: Any) -> Info:
    """In Gymnasium's form, where `_name` marks the envs for which `name` holds a value."""
    return values | {f"_{name}": where.copy() for name in values}


def _result_info(arrays: BatchArrays, game: Game) -> Info:
    info = _info(arrays.finished, winner=arrays.winners.copy(), scores=arrays.scores.copy())
    if game.can_share_wins:
        flags = winner_flags(arrays.winners, arrays.scores.shape[1]) & arrays.finished[:, None]
        info |= _info(arrays.finished, winner=np.maximum(arrays.winners, NOBODY), winners=flags)
    if arrays.batch.results.has_forfeits:
        reasons = np.array(arrays.batch.forfeit_reasons(), object)
        info |= _info(reasons.astype(np.bool_), illegal_action=reasons)
    return info


def _checked(name: str, count: Any, most: int) -> int:
    if not isinstance(count, int | np.integer) or not 1 <= count <= most:
        raise BadInput(f"{name} must be a whole number from 1 to {most:,}, not {quoted(count)}.")
    return int(count)


def _checked_mask(given: Any, count: int) -> Flags:
    if given is None:
        return np.ones(count, np.bool_)
    if np.shape(given) != (count,):
        raise BadInput(f"Give a reset_mask entry, True or False, for each of {count} envs.")
    return np.array(given, np.bool_)


def _checked_autoreset(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        known = ", ".join(one.value for one in AutoresetMode)
        raise BadInput(f"autoreset_mode is one of {known}, not {quoted(mode)}.") from None


def _check_out(out: Any, space: spaces.Space[Any], name: str = "out") -> None:
    if out is None and name == "out":
        return
    if isinstance(space, spaces.Dict):
        for key, part in space.items():
            _check_out(out.get(key) if isinstance(out, Mapping) else None, part, f"out[{key!r}]")
    elif not (
        isinstance(out, np.ndarray)
        and (out.shape, out.dtype) == (space.shape, space.dtype)
        and out.flags.carray
    ):
        raise BadInput(
            f"{name} must be a writable, contiguous {space.dtype} array of shape {space.shape}."
        )
