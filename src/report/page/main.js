// The heading and the tabs. A view is built when it is first shown.
/* global DATA, Settings, analysisView, auditView, costView, html, seriesView, viewer */

function buildPage() {
  const { source, analysis, audit, series, scene } = DATA;
  const settings = audit && audit.survey && new Settings(audit.survey);
  const views = [
    series && ["kinetic_energy" in series.columns ? "Run" : "Frames", seriesView],
    analysis && ["Analysis", analysisView],
    scene && !analysis && !series && ["Grains", () => [viewer("Grains")]],
    audit && ["Audit", () => auditView(settings)],
    settings && ["Cost", () => costView(settings)],
  ].filter(Boolean);

  const panels = views.map(([name]) => html("section", { role: "tabpanel", "aria-label": name }));
  function show(chosen) {
    tabs.forEach((tab, at) => {
      tab.setAttribute("aria-selected", at === chosen);
      tab.tabIndex = at === chosen ? 0 : -1;
      panels[at].hidden = at !== chosen;
    });
    if (!panels[chosen].hasChildNodes()) {
      panels[chosen].append(...views[chosen][1]().filter(Boolean));
    }
  }
  const tabs = views.map(([name], at) => html("button", {
    role: "tab",
    click: () => show(at),
    keydown: ({ key }) => {
      const next = (at + { ArrowLeft: views.length - 1, ArrowRight: 1 }[key]) % views.length;
      if (next >= 0) {
        show(next);
        tabs[next].focus();
      }
    },
  }, name));

  const title = (source.file || "Grains") + (source.frame > 0 ? `, frame ${source.frame}` : "");
  document.title = `${title} · graintouch`;
  document.body.append(
    html("header", {}, html("h1", {}, title), source.notes.map(note => html("p", {}, note))),
    html("div", { role: "tablist" }, tabs),
    html("main", {}, panels),
    html("footer", {}, `Made by graintouch ${source.version}.`));
  if (views.length > 0) {
    show(0);
  }
}

buildPage();
