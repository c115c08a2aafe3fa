// SPDX-License-Identifier: LGPL-2.1-or-later
#include "learn/fit.h"

#include <algorithm>
#include <numeric>

#include "learn/calibration.h"
#include "learn/folds.h"
#include "learn/logistic.h"
#include "learn/parallel.h"
#include "model/text.h"

namespace ldoscene {
namespace {

constexpr double kExactTolerance = 1e-6;
constexpr double kFinalTolerance = 1e-3;
constexpr double kSearchTolerance = 1e-2;

// Tried in turn, for as long as each step pays.
constexpr double kPenalties[] = {0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4};
constexpr double kLeastGain = 0.01;  // as a share of the held-out loss
constexpr double kUntunedPenalty = 0.03;

void require_every_label(const Model& model, std::span<const Sample> samples) {
  std::vector<bool> seen(model.labels.size());
  for (const Sample& sample : samples) {
    if (!sample.is_copy) {
      seen[sample.label] = true;
    }
  }
  for (size_t label = 0; label < seen.size(); ++label) {
    if (!seen[label]) {
      throw Error("the label " + in_quotes(model.labels[label]) + " has no picture to learn from");
    }
  }
}

// The cross-validation of one penalty.
struct Trial {
  double penalty = 0;
  std::vector<Logistic::Solution> solutions;  // one a fold
  Calibration calibration{};
  std::vector<double> label_rates{};
};

// Starts from the trial's solutions, and replaces them.
void cross_validate(const Model& model, const Logistic& logistic, const Folds& folds,
                    Trial& trial) {
  const size_t labels = model.labels.size();
  std::vector<float> scores(folds.samples.size() * labels);
  parallel_for(folds.count(), [&](size_t fold, size_t /*worker*/) {
    const size_t begin = folds.starts[fold];
    const size_t end = folds.starts[fold + 1];
    logistic.minimise({trial.penalty, kSearchTolerance, begin, end}, trial.solutions[fold]);
    Model fitted = model;
    logistic.write(trial.solutions[fold], 1, fitted);
    for (size_t i = begin; i < end; ++i) {
      score(fitted, folds.samples[i].values, std::span(scores).subspan(i * labels, labels));
    }
  });
  trial.calibration = calibrate(folds.samples, scores);
  trial.label_rates = label_rates(folds.samples, scores);
}

Trial choose_penalty(const Model& model, const Logistic& logistic, const Folds& folds,
                     std::span<const double> penalties, const Progress& progress) {
  Trial best{.solutions = std::vector<Logistic::Solution>(folds.count())};
  for (size_t step = 0; step < penalties.size(); ++step) {
    if (progress) {
      progress("fitting", step, penalties.size());
    }
    Trial trial{.penalty = penalties[step], .solutions = best.solutions};
    cross_validate(model, logistic, folds, trial);
    if (step > 0 && trial.calibration.loss > (1 - kLeastGain) * best.calibration.loss) {
      break;
    }
    best = std::move(trial);
  }
  return best;
}

}  // namespace

void fit(Model& model, std::span<const Sample> samples, double penalty) {
  require_every_label(model, samples);
  const Logistic logistic(model, samples);
  Logistic::Solution solution;
  logistic.minimise({.penalty = penalty, .tolerance = kExactTolerance}, solution);
  logistic.write(solution, 1, model);
}

Tuning fit_tuned(Model& model, std::span<const Sample> samples, std::optional<double> penalty,
                 const Progress& progress) {
  require_every_label(model, samples);
  const Folds folds = deal_folds(samples, model.labels.size());
  const Logistic logistic(model, folds.samples);
  Tuning tuning{.penalty = penalty.value_or(kUntunedPenalty), .estimate = {}};
  Logistic::Solution solution;
  double scale = 1;
  if (folds.count() > 1) {
    const Trial best = choose_penalty(
        model, logistic, folds,
        penalty ? std::span(&*penalty, 1) : std::span<const double>(kPenalties), progress);
    const std::vector<double>& rates = best.label_rates;
    tuning = {best.penalty, Estimate{.accuracy = std::reduce(rates.begin(), rates.end()) /
                                                 static_cast<double>(rates.size()),
                                     .label_rates = rates,
                                     .folds = static_cast<int>(folds.count()),
                                     .groups = folds.groups}};
    solution = best.solutions.front();
    scale = penalty ? 1 : best.calibration.scale;
  }
  logistic.minimise(
      {.penalty = tuning.penalty, .tolerance = penalty ? kExactTolerance : kFinalTolerance},
      solution);
  logistic.write(solution, scale, model);
  if (progress) {
    progress("fitting", 1, 1);
  }
  return tuning;
}

}  // namespace ldoscene
