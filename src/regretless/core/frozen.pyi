from regretless.core.bot import Bot
from regretless.core.machine import Machine

class FrozenOpponents(Machine):
    def __init__(self, rules: Machine, bot: Bot, eyes: Machine) -> None: ...
