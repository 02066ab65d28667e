"use strict";
(() => {
  const COLOURS = ["#2f6fb3", "#e08a1e", "#c0392b", "#9aa5b1", "#2e9468", "#8560b5", "#22a5b8", "#b5569a", "#8a7a2c", "#5b6470"];
  const short = (value) => (value == null ? "" : String(+value.toPrecision(6)));

  // Names come from traces, so a tooltip is built as an element and never parsed as HTML.
  const tooltip = (lines, trigger = "item") => ({
    trigger,
    confine: true,
    formatter: (point) => {
      const box = document.createElement("div");
      box.style.whiteSpace = "pre-line";
      box.textContent = lines(point).join("\n");
      return box;
    },
  });
  const xAxis = (chart, more) => ({ name: chart.x, nameLocation: "middle", nameGap: 26, ...more });
  const yAxis = (chart, more) => ({ name: chart.y, nameLocation: "middle", nameGap: 62, ...more });
  const rowLabels = (data) => ({ data, axisLabel: { interval: Math.ceil(data.length / 40) - 1 } });
  const zoomX = () => [
    { type: "inside", filterMode: "weakFilter", zoomOnMouseWheel: "ctrl" },
    { type: "slider", filterMode: "weakFilter", height: 16, bottom: 6, showDataShadow: false, showDetail: false },
  ];
  const zoomY = (end) => ({ type: "slider", yAxisIndex: 0, filterMode: "weakFilter", width: 16, right: 6, end, showDataShadow: false, showDetail: false });
  const legend = (names) => ({ type: "scroll", top: 0, left: 80, width: "80%", show: names.length > 1, data: names });
  const rowHeight = (rows, each) => Math.min(760, 130 + Math.max(80, rows * each));

  // The commonest groups get a colour each; the rest share one.
  function grouped(items) {
    const counts = new Map();
    items.forEach(([, group]) => counts.set(group, (counts.get(group) || 0) + 1));
    const kept = new Set([...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, COLOURS.length - 1));
    const groups = new Map();
    items.forEach((item, index) => {
      const name = kept.has(item[1]) ? item[1] : "others";
      if (!groups.has(name)) groups.set(name, []);
      groups.get(name).push(index);
    });
    return [...groups];
  }

  // Only the fields that are listed get drawn, by a callback that gets each one's values.
  const custom = (chart, encode, values, draw) =>
    grouped(chart.items).map(([name, indices]) => ({
      type: "custom", name, encode, clip: true, progressive: 0,
      data: indices.map((index) => [...values(index), index]),
      renderItem: (_, api) => draw(api, api.visual("color")),
    }));

  const OPTIONS = {
    bars: (chart) => ({
      xAxis: xAxis(chart, { type: "category", data: chart.categories, axisLabel: chart.categories.length <= 14 ? { interval: 0, width: 900 / chart.categories.length, overflow: "truncate" } : {} }),
      yAxis: yAxis(chart, {}),
      legend: legend(chart.series.map(([name]) => name)),
      dataZoom: chart.categories.length > 64 ? zoomX() : [],
      tooltip: tooltip((points) => [`${chart.x} ${points[0].name}`, ...points.map((p) => `${p.seriesName}: ${short(p.value)}`)], "axis"),
      series: chart.series.map(([name, data]) => ({
        type: "bar", name, data, stack: "all", barMaxWidth: 60, barMinWidth: chart.series.length > 1 ? 0 : 2, barCategoryGap: data.length > 128 ? "0%" : "20%",
      })),
    }),

    lines: (chart) => ({
      xAxis: xAxis(chart, { type: "value", min: "dataMin", max: "dataMax", axisLabel: { formatter: short, showMaxLabel: false } }),
      yAxis: yAxis(chart, {}),
      legend: legend(chart.series.map(([name]) => name)),
      dataZoom: zoomX(),
      tooltip: tooltip((points) => points.map((p) => `${p.seriesName}: ${short(p.value[1])}`), "axis"),
      series: chart.series.map(([name, values]) => ({
        type: "line", name, step: "end", showSymbol: false, lineStyle: { width: 1.2 },
        data: values.map((value, i) => [chart.positions[i], value]),
      })),
    }),

    heat(chart) {
      const cells = chart.series.flatMap(([, values], row) => values.map((value, column) => [column, row, value])).filter((cell) => cell[2] != null);
      return {
        height: rowHeight(chart.series.length, 22),
        xAxis: xAxis(chart, { type: "category", data: chart.columns }),
        yAxis: yAxis(chart, { type: "category", inverse: true, ...rowLabels(chart.series.map(([name]) => name)) }),
        visualMap: {
          min: 0, max: cells.reduce((most, cell) => Math.max(most, cell[2]), 1e-9), calculable: true, orient: "horizontal",
          top: -6, left: "center", itemHeight: 220, itemWidth: 12, text: [chart.unit, ""], formatter: (value) => short(+value.toPrecision(3)),
          inRange: { color: ["#fbf3d9", "#e9a03b", "#a3301f", "#4a1020"] },
        },
        dataZoom: chart.series.length > 64 ? [zoomY(100)] : [],
        tooltip: tooltip(({ value }) => [`${chart.y} ${chart.series[value[1]][0]}, ${chart.x} ${chart.columns[value[0]]}`, `${short(value[2])} ${chart.unit}`]),
        series: [{ type: "heatmap", data: cells, progressive: 0 }],
      };
    },

    boxes(chart) {
      const series = custom(chart, { x: 0, y: [1, 2, 3, 4, 5] }, (index) => [index, ...chart.items[index][2]], (api, colour) => {
        const [x] = api.coord([api.value(0), 0]);
        const [min, q1, median, q3, max] = [1, 2, 3, 4, 5].map((i) => api.coord([0, api.value(i)])[1]);
        const half = Math.max(0.5, Math.min(14, api.size([1, 0])[0] * 0.35));
        const line = (x1, y1, x2, y2) => ({ type: "line", shape: { x1, y1, x2, y2 }, style: { stroke: colour } });
        const box = { type: "rect", shape: { x: x - half, y: q3, width: 2 * half, height: q1 - q3 }, style: { fill: colour + "66", stroke: colour } };
        return { type: "group", children: [line(x, min, x, max), box, ...[min, median, max].map((y) => line(x - half, y, x + half, y))] };
      });
      return {
        series,
        xAxis: xAxis(chart, { type: "category", data: chart.items.map((_, index) => index + 1) }),
        yAxis: yAxis(chart, {}),
        legend: { ...legend(series.map(({ name }) => name)), show: true },
        dataZoom: zoomX(),
        tooltip: tooltip(({ value }) => {
          const [name, group, numbers] = chart.items[value[6]];
          return [name, group, ...["min", "Q1", "median", "Q3", "max"].map((label, i) => `${label}: ${short(numbers[i])}`)];
        }),
      };
    },

    blocks(chart) {
      const corners = (index) => {
        const [start, end, top, height] = chart.items[index][2];
        return [start, end, top, top + height];
      };
      const series = custom(chart, { x: [0, 1], y: [2, 3] }, corners, (api, colour) => {
        const [x, y] = api.coord([api.value(0), api.value(2)]);
        const [right, bottom] = api.coord([api.value(1), api.value(3)]);
        const [width, height] = [Math.max(right - x, 0.6), Math.max(bottom - y, 0.6)];
        const name = chart.items[api.value(4)][0];
        const block = { type: "rect", shape: { x, y, width, height }, style: { fill: colour, stroke: width > 4 && height > 4 ? "#fff" : null, lineWidth: 0.5 } };
        const label = { type: "text", silent: true, style: { text: name, x: x + width / 2, y: y + height / 2, align: "center", verticalAlign: "middle", fill: "#fff", fontSize: 10 } };
        const fits = (along, across) => across >= 10 && along > 6.5 * name.length + 2;
        const upright = { ...label, originX: label.style.x, originY: label.style.y, rotation: Math.PI / 2 };
        return { type: "group", children: fits(width, height) ? [block, label] : fits(height, width) ? [block, upright] : [block] };
      });
      const rows = chart.rows.length;
      return {
        series,
        height: rowHeight(rows, rows > 32 ? 8 : 40),
        xAxis: xAxis(chart, { type: "value", min: "dataMin", max: "dataMax", splitLine: { show: false }, axisLabel: { formatter: short, showMaxLabel: false } }),
        yAxis: [
          { type: "value", inverse: true, min: 0, max: rows, show: false },
          yAxis(chart, { type: "category", inverse: true, position: "left", ...rowLabels(chart.rows), axisLine: { onZero: false } }),
        ],
        legend: legend(series.map(({ name }) => name)),
        dataZoom: [...zoomX(), ...(rows > 32 ? [{ ...zoomY(100), yAxisIndex: [0, 1] }] : [])],
        tooltip: tooltip(({ value }) => [...chart.items[value[4]].slice(0, 2), `${chart.y} ${chart.rows[Math.floor(value[2])]}`, `${short(value[0])} to ${short(value[1])}`]),
      };
    },

    graph(chart) {
      const groups = [...new Set(chart.items.map(([, group]) => group))];
      const heaviest = chart.arrows.reduce((most, arrow) => Math.max(most, arrow[2]), 1e-9);
      return {
        height: 460,
        color: [COLOURS[2], COLOURS[1], COLOURS[0], ...COLOURS.slice(3)],
        legend: { ...legend(groups), show: true },
        tooltip: tooltip(({ data }) => [data.note]),
        series: [{
          type: "graph", layout: "circular", top: 60, bottom: 30, symbolSize: chart.items.length > 24 ? 22 : 36,
          edgeSymbol: ["none", "arrow"], edgeSymbolSize: 11, label: { show: true, color: "#fff", fontSize: 11 },
          categories: groups.map((name) => ({ name })),
          data: chart.items.map(([name, group]) => ({ name, category: groups.indexOf(group), note: `${name}: ${group}` })),
          links: chart.arrows.map(([source, target, weight, note]) => ({ source, target, note, lineStyle: { width: 1 + (3 * weight) / heaviest, curveness: 0.1, opacity: 0.7 } })),
        }],
      };
    },
  };

  const charts = JSON.parse(document.getElementById("charts").textContent);
  document.querySelectorAll(".chart").forEach((element, index) => {
    const { height, ...option } = OPTIONS[charts[index].type](charts[index]);
    if (height) element.style.height = `${height}px`;
    const drawing = echarts.init(element);
    drawing.setOption({
      color: COLOURS, animation: false, grid: { left: 84, right: 40, top: 44, bottom: 66 },
      toolbox: { right: 30, feature: { saveAsImage: {} } }, ...option,
    });
    element.dataset.shapes = drawing.getZr().storage.getDisplayList(true).length;
    addEventListener("resize", () => drawing.resize());
  });
})();
