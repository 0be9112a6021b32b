#include "report/text/scaling.hpp"

#include <fmt/core.h>

#include "report/html/page_frame.hpp"
#include "report/text/table.hpp"

namespace weft::report {
namespace {

std::string remark_on(const ScalingPoint& point, bool has_figures) {
  if (point.is_estimated()) return (has_figures ? "estimated: " : "") + printable(point.note);
  const auto [least, most] = std::ranges::minmax(point.runs);
  const std::string spread = point.runs.size() > 1 ? fmt::format("{} runs, {} to {}", point.runs.size(),
                                                                 to_text(least), to_text(most))
                                                   : "";
  return point.note.empty()
             ? spread
             : fmt::format("{}{}another {}", spread, spread.empty() ? "" : "; ", printable(point.note));
}

std::vector<Row> scaling_rows(const Scaling& scaling) {
  std::vector<Row> rows{{"NODES", "CORES", "TIME", "SPEED-UP", "IDEAL", "EFFICIENCY", "NOTE"}};
  const bool has_figures = scaling.recommended.has_value();
  for (const ScalingPoint& point : scaling.points) {
    const auto figure = [&](const std::string& text) {
      return has_figures ? (point.is_estimated() ? "~" : "") + text : "-";
    };
    rows.push_back(
        {std::to_string(point.size.nodes), std::to_string(point.size.cores), figure(to_text(point.time)),
         figure(fmt::format("{:.2f}", point.speedup)), fmt::format("{:.4g}", point.ideal_speedup),
         figure(fmt::format("{:.0f} %", 100 * point.efficiency())), remark_on(point, has_figures)});
  }
  return rows;
}

std::string recommendation(const Scaling& scaling) {
  if (!scaling.recommended) return "No size has finished.";
  const ScalingPoint& best = scaling.points[*scaling.recommended];
  std::string text =
      fmt::format("Recommended: {} with {}{}, {} at {:.0f} % efficiency: ", counted(best.size.nodes, "node"),
                  counted(best.size.cores, "core"), best.size.nodes > 1 ? " each" : "", to_text(best.time),
                  100 * best.efficiency());
  text += best.efficiency() >= kGoodEfficiency
              ? fmt::format("the fastest size measured that keeps {:.0f} %.", 100 * kGoodEfficiency)
              : "the most efficient size measured.";
  return text;
}

std::string amdahl_text(const Scaling& scaling) {
  return scaling.serial_share
             ? fmt::format("By Amdahl's law, {:.1f} % of the work is serial.", 100 * *scaling.serial_share)
             : "";
}

Json scaling_document(const Scaling& scaling) {
  const auto figure = [&](double value) { return scaling.recommended ? Json(value) : Json(); };
  Json points = Json::array();
  for (const ScalingPoint& point : scaling.points) {
    Json runs = Json::array();
    for (const Seconds run : point.runs) runs.push_back(run.count());
    points.push_back({{"nodes", point.size.nodes},
                      {"cores", point.size.cores},
                      {"seconds", figure(point.time.count())},
                      {"speedup", figure(point.speedup)},
                      {"efficiency", figure(point.efficiency())},
                      {"ideal_speedup", point.ideal_speedup},
                      {"ideal_seconds", figure(scaling.points.front().time.count() / point.ideal_speedup)},
                      {"estimated", point.is_estimated()},
                      {"runs", std::move(runs)},
                      {"note", point.note}});
  }
  Json recommended;
  if (scaling.recommended) {
    const Size size = scaling.points[*scaling.recommended].size;
    recommended = {{"nodes", size.nodes}, {"cores", size.cores}};
  }
  return {{"name", scaling.name},
          {"points", std::move(points)},
          {"recommended", std::move(recommended)},
          {"serial_share", scaling.serial_share ? Json(*scaling.serial_share) : Json()},
          {"caveats", scaling.caveats}};
}

}  // namespace

std::string scaling_text(const Scaling& scaling) {
  std::string text = table(scaling_rows(scaling)) + "\n" + recommendation(scaling) + "\n";
  if (scaling.serial_share) text += amdahl_text(scaling) + "\n";
  for (const std::string& caveat : scaling.caveats) text += "Note: " + caveat + ".\n";
  return text;
}

std::string scaling_csv(const Scaling& scaling) {
  std::string text = "nodes,cores,seconds,speedup,efficiency,ideal_speedup,estimated,runs,note\n";
  for (const ScalingPoint& point : scaling.points) {
    const std::string figures = scaling.recommended ? fmt::format("{:.4f},{:.4f},{:.4f}", point.time.count(),
                                                                  point.speedup, point.efficiency())
                                                    : ",,";
    text += fmt::format("{},{},{},{:.6g},{},{},{}\n", point.size.nodes, point.size.cores, figures,
                        point.ideal_speedup, point.is_estimated(), point.runs.size(), csv_text(point.note));
  }
  return text;
}

std::string scaling_json(const Scaling& scaling) { return dump(scaling_document(scaling)) + "\n"; }

std::string scaling_page(const Scaling& scaling) {
  Json data;
  data["scaling"] = scaling_document(scaling);
  data["scaling"]["rows"] = scaling_rows(scaling);
  data["scaling"]["conclusion"] = recommendation(scaling) + " " + amdahl_text(scaling);
  return page_around(data);
}

}  // namespace weft::report
