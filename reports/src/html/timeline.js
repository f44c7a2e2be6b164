// Draws the waves of one case over time. The view is the range of cycles from `first` to `last`.

class Timeline {
  // These are in CSS pixels.
  static LABELS = 170;
  static AXIS = 22;
  static ROW = 32;
  static BAR = 16;

  constructor(panel) {
    Object.assign(this, JSON.parse(panel.querySelector("script").textContent));
    this.panel = panel;
    this.canvas = panel.querySelector("canvas");
    this.canvas.style.height = `${Timeline.AXIS + Timeline.ROW * this.waves.length}px`;
    this.end = Math.max(1, ...this.waves.map((wave) => wave.end));
    this.show(0, this.end);
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    this.canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    this.canvas.addEventListener("pointerdown", () => (this.wasDragged = false));
    this.canvas.addEventListener("pointermove", (event) => this.onMove(event));
    this.canvas.addEventListener("click", (event) => this.onClick(event));
  }

  get pixelsPerCycle() {
    return (this.canvas.clientWidth - Timeline.LABELS) / (this.last - this.first);
  }

  cycleAt(x) {
    return this.first + (x - Timeline.LABELS) / this.pixelsPerCycle;
  }

  show(first, cycles) {
    cycles = Math.min(Math.max(cycles, 16), this.end);
    this.first = Math.min(Math.max(first, 0), this.end - cycles);
    this.last = this.first + cycles;
    this.draw();
  }

  // Multiplies the cycles in view by `factor`, and keeps the cycle `around` where it is.
  zoom(factor, around = (this.first + this.last) / 2) {
    const cycles = this.last - this.first;
    factor = Math.min(factor, this.end / cycles);
    this.show(around - (around - this.first) * factor, cycles * factor);
  }

  // The wave under the pointer, and its span there as [cycles, state, statement].
  hit({ offsetX, offsetY }) {
    const wave = this.waves[Math.floor((offsetY - Timeline.AXIS) / Timeline.ROW)];
    let left = this.cycleAt(offsetX) - wave?.start;
    const span = offsetX > Timeline.LABELS && left >= 0 ? wave.spans.find(([cycles]) => (left -= cycles) < 0) : undefined;
    return { wave, span, cell: span && instructionNamed(this.panel.closest("section"), `${wave.side}-${span[2]}`) };
  }

  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoom(event.deltaY < 0 ? 0.8 : 1.25, this.cycleAt(event.offsetX));
  }

  onMove(event) {
    if (event.buttons && event.movementX) {
      this.wasDragged = true;
      return this.show(this.first - event.movementX / this.pixelsPerCycle, this.last - this.first);
    }
    const { span, cell } = this.hit(event);
    const instruction = cell && Array.from(cell.childNodes).find((node) => node.nodeName !== "DIV").textContent;
    const source = cell && sourceOf(cell)?.cells[1].firstChild?.textContent.trim();
    const parts = span ? [`${span[0].toLocaleString("en")} cycles: ${this.states[span[1]][1]}`, instruction, source] : [];
    this.panel.querySelector(".readout").textContent = parts.filter(Boolean).join(" · ");
  }

  onClick(event) {
    const { wave, cell } = this.hit(event);
    if (this.wasDragged || !wave) return;
    if (event.offsetX <= Timeline.LABELS) this.show(wave.start, wave.end - wave.start);
    else if (cell) jumpTo([cell]);
  }

  draw() {
    const { canvas } = this;
    if (canvas.clientWidth <= Timeline.LABELS) return;
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    const scale = this.pixelsPerCycle;
    const x = (cycle) => Timeline.LABELS + (cycle - this.first) * scale;
    const fill = (start, end, top, height, colour) => {
      [start, end] = [Math.max(start, this.first), Math.min(end, this.last)];
      if (start >= end) return;
      pen.fillStyle = colour;
      pen.fillRect(x(start), top, (end - start) * scale, height);
    };

    const least = 110 / scale;
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = Math.max(1, [1, 2, 5, 10].map((n) => n * decade).find((n) => n >= least));
    for (let cycle = Math.ceil(this.first / step) * step; cycle <= this.last; cycle += step) {
      fill(cycle, cycle + 1 / scale, 0, canvas.clientHeight, "#ddd");
      pen.fillStyle = "#666";
      pen.fillText(cycle.toLocaleString("en"), x(cycle) + 4, 13);
    }
    pen.fillText("cycles from launch", 0, 13);

    this.waves.forEach((wave, row) => {
      const top = Timeline.AXIS + row * Timeline.ROW;
      pen.fillStyle = "#222";
      pen.fillText(wave.label, 0, top + 12, Timeline.LABELS - 8);
      // A pixel that holds several spans takes the colour of the state that fills most of it.
      let [start, end, time] = [wave.start, wave.start, new Map()];
      wave.spans.forEach(([cycles, state], nth) => {
        time.set(state, (time.get(state) ?? 0) + cycles);
        end += cycles;
        if ((end - start) * scale < 1 && (wave.spans[nth + 1]?.[0] ?? Infinity) * scale < 1) return;
        const [longest] = Array.from(time).reduce((a, b) => (b[1] > a[1] ? b : a));
        fill(start, end, top, Timeline.BAR, this.states[longest][2]);
        [start, time] = [end, new Map()];
      });
      fill(end, wave.end, top, Timeline.BAR, "#eee");
      pen.fillStyle = "#666";
      const rest = Math.max(end, this.first);
      if ((Math.min(wave.end, this.last) - rest) * scale > 90) pen.fillText("not recorded", x(rest) + 6, top + 12);
      const free = [0, 0, 0, 0];
      for (const [issued, cycles] of wave.accesses) {
        const track = free.indexOf(free.find((from) => from <= issued) ?? Math.min(...free));
        free[track] = issued + cycles;
        fill(issued, issued + cycles, top + Timeline.BAR + 2 + 3 * track, 2, "#999");
      }
    });
  }
}

