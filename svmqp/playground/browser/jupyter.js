// What only a notebook needs. Elsewhere `model` has no widget_manager, and none of this acts.

const ENDINGS = ["restarting", "autorestarting", "terminating", "dead"];

// Calls `lost` when the kernel ends. Returns the function that stops watching.
export function watchKernel(model, lost) {
  const signal = model.widget_manager?.kernel?.statusChanged;
  const changed = (_, status) => ENDINGS.includes(status) && lost();
  signal?.connect(changed);
  return () => signal?.disconnect(changed);
}

// anywidget allows a module two seconds to load. On a busy machine it gives up, draws the widget
// all the same, and from then on drops every message from Python. This module has loaded by now,
// so the messages may go straight to the handler that anywidget's own would have called.
export async function reviveMessages(model) {
  const widget = await model.widget_manager?.get_model?.(model.get("_id"));
  try {
    await widget?._handle_comm_msg?.({ content: { data: {} } });
  } catch (error) {
    if (!String(error).includes("Failed to initialize")) throw error;
    const inherited = Object.getPrototypeOf(Object.getPrototypeOf(widget));
    widget.comm.on_msg((message) => inherited._handle_comm_msg.call(widget, message));
  }
}
