/** Wine 8 cannot set a socket's keep-alive delay. `fetch` asks for one, and would then fail to connect. */
import net from 'node:net';

net.Socket.prototype.setKeepAlive = function () {
  return this;
};
