// Scrolling and zooming the picture.
import type { Point, Size } from "./layout";

const [LEAST, MOST] = [0.2, 2.5];
const FULL = 1.1; // A small picture grows no further.
const DRAG_PIXELS = 4;

export class Viewport {
  /** Until the user moves or zooms it, the picture keeps fitting the tab. */
  untouched = true;
  private zoom = 1;
  private size: Size = { width: 0, height: 0 };

  constructor(
    private readonly canvas: HTMLElement,
    private readonly stage: HTMLElement,
  ) {
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => this.onPress(event));
  }

  get width(): number {
    return this.canvas.offsetWidth;
  }

  /** The zoom at which a picture of this size fills the canvas. */
  zoomFor({ width, height }: Size): number {
    return Math.min(FULL, (this.canvas.offsetWidth - 2) / width, (this.canvas.offsetHeight - 2) / height);
  }

  hold(size: Size): void {
    this.size = size;
    this.scale(this.zoom);
  }

  /** With `least`, a picture that would be too small to read scrolls instead. */
  fit(least = LEAST): void {
    this.untouched = true;
    this.scale(Math.max(least, this.zoomFor(this.size)));
  }

  zoomBy(factor: number, around = middleOf(this.canvas)): void {
    this.untouched = false;
    const [before, old] = [this.stage.getBoundingClientRect(), this.zoom];
    this.scale(old * factor);
    const [after, grown] = [this.stage.getBoundingClientRect(), this.zoom / old];
    this.canvas.scrollBy(
      after.x + (around.x - before.x) * grown - around.x,
      after.y + (around.y - before.y) * grown - around.y,
    );
  }

  /** Bring something to the middle, at the size of ordinary text at least. */
  zoomTo(target: Element): void {
    this.untouched = false;
    this.scale(Math.max(1, this.zoom));
    this.centre(target);
  }

  centre(target: Element): void {
    this.move(target, middleOf(this.canvas));
  }

  move(target: Element, to: Point): void {
    const { x, y } = middleOf(target);
    this.canvas.scrollBy(x - to.x, y - to.y);
  }

  private scale(zoom: number): void {
    this.zoom = Math.min(MOST, Math.max(LEAST, zoom));
    const { width, height } = this.size;
    const sizer = this.stage.parentElement as HTMLElement;
    Object.assign(this.stage.style, { width: `${width}px`, height: `${height}px`, scale: String(this.zoom) });
    Object.assign(sizer.style, { width: `${width * this.zoom}px`, height: `${height * this.zoom}px` });
  }

  private onWheel(event: WheelEvent): void {
    this.untouched = false;
    if (!event.ctrlKey && !event.metaKey) return; // A pinch comes as a wheel with Ctrl.
    event.preventDefault();
    const step = Math.max(-25, Math.min(25, event.deltaY));
    this.zoomBy(Math.exp(-step / 150), { x: event.clientX, y: event.clientY });
  }

  private onPress(press: PointerEvent): void {
    const { canvas } = this;
    const onBar =
      press.target === canvas && (press.offsetX > canvas.clientWidth || press.offsetY > canvas.clientHeight);
    if (press.button || press.pointerType !== "mouse" || onBar) return;
    const [{ scrollLeft, scrollTop }, dragging] = [canvas, new AbortController()];
    const drag = ({ clientX, clientY, pointerId, buttons }: PointerEvent) => {
      const [x, y] = [clientX - press.clientX, clientY - press.clientY];
      if (!buttons) dragging.abort(); // It was let go outside the page.
      if (!buttons || Math.hypot(x, y) < DRAG_PIXELS) return;
      canvas.setPointerCapture(pointerId); // The click at its end then falls on no node.
      this.untouched = false;
      canvas.scrollTo(scrollLeft - x, scrollTop - y);
    };
    window.addEventListener("pointermove", drag, { signal: dragging.signal });
    window.addEventListener("pointerup", () => dragging.abort(), { signal: dragging.signal });
  }
}

export function middleOf(target: Element): Point {
  const { x, y, width, height } = target.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
