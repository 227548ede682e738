import pytest

from apps.jobs import broker
from config.celery import app
from tests.servers import Redis


@pytest.mark.server
def test_a_worker_that_acknowledges_a_message_while_redis_is_down_can_take_the_next():
    with Redis() as server, app.connection_for_read(server.url) as connection:
        queue = connection.SimpleQueue(broker.WORK)
        queue.channel.basic_qos(prefetch_count=1)
        queue.put("there may be work")
        message = queue.get_nowait()
        assert not queue.channel.qos.can_consume()
        server.stop()
        message.ack()
        assert queue.channel.qos.can_consume()
        server.start()
