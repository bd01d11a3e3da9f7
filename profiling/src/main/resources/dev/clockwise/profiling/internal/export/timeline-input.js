// What the wheel, the pointer and the keys do to a timeline.

/** A plain wheel is left to the page. A trackpad's pinch arrives as small turns with Ctrl held. */
function followWheel(area, timeline) {
  const LARGEST_TURN = 40;
  area.addEventListener("wheel", event => {
    const pixels = [1, 16, innerHeight][event.deltaMode], {deltaX, deltaY} = event;
    const sideways = Math.abs(deltaX) > Math.abs(deltaY) ? deltaX : event.shiftKey ? deltaY : 0;
    if (event.ctrlKey || event.metaKey) {
      timeline.window.zoom(Math.exp(clamp(deltaY * pixels, -LARGEST_TURN, LARGEST_TURN) / 100), timeline.timeAt(event.clientX));
    } else if (sideways) {
      timeline.window.pan(sideways * pixels / area.clientWidth);
    } else {
      return;
    }
    event.preventDefault();
  }, {passive: false});
}

function followPointer(area, timeline) {
  const LONGEST_CLICK = 4;
  let drag = null;
  area.onpointerdown = event => {
    if (event.button !== 0 || !event.isPrimary) return;
    drag = {x: event.clientX, from: timeline.window.from, moved: false};
    area.setPointerCapture(event.pointerId);
  };
  area.onpointermove = event => {
    timeline.point(event);
    if (!drag || !event.isPrimary) return;
    drag.moved ||= Math.abs(event.clientX - drag.x) > LONGEST_CLICK;
    const {span} = timeline.window;
    if (drag.moved) timeline.window.show(drag.from - (event.clientX - drag.x) / area.clientWidth * span, span);
  };
  area.onpointerup = event => {
    if (drag && !drag.moved) timeline.moveCursor(timeline.placeAt(event));
  };
  area.onlostpointercapture = () => drag = null;
  area.onpointerleave = () => timeline.point(null);
  area.ondblclick = () => timeline.frameCursor();
}

function followKeys(area, timeline) {
  const zoomIn = () => timeline.zoom(0.5), zoomOut = () => timeline.zoom(2);
  const actions = new Map(Object.entries({
    ArrowLeft: event => event.shiftKey ? timeline.window.pan(-0.2) : timeline.stepSlice(-1),
    ArrowRight: event => event.shiftKey ? timeline.window.pan(0.2) : timeline.stepSlice(1),
    ArrowUp: () => timeline.stepLane(-1),
    ArrowDown: () => timeline.stepLane(1),
    Home: () => timeline.stepSlice(-Infinity),
    End: () => timeline.stepSlice(Infinity),
    Enter: () => timeline.frameCursor(),
    Escape: () => timeline.moveCursor(null),
    "+": zoomIn, "=": zoomIn, "-": zoomOut, "_": zoomOut,
    "0": () => timeline.window.showAll(),
  }));
  area.onkeydown = event => {
    if (event.ctrlKey || event.metaKey || event.altKey || !actions.has(event.key)) return;
    event.preventDefault();
    timeline.point(null);
    actions.get(event.key)(event);
  };
}
