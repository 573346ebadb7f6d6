"""From a row of the results back to its classifier. Nothing is trained again."""

from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.fitted import Fitted
from scmlearn.search.halves import TrainingPart
from scmlearn.search.problem import Problem
from scmlearn.search.selection import Results, candidate_of


def decode_winner(learner: AnyLearner, problem: Problem, results: Results, winner: Row) -> Fitted:
    if winner.get("half") is None:
        classifier = learner.decode(results.path(learner.name, winner["cell"]), problem.sample())
        preprocessing = learner.preprocessing_of(classifier, problem.preprocessing)
        return Fitted.on_all_rows(classifier, preprocessing, problem.terms.classes)
    stored = candidate_of(results, learner.name, winner["half"], winner["rank"])["classifier"]
    classifier = learner.proposed_type().model_validate_json(stored)
    return TrainingPart.of(problem, winner["half"]).fitted(learner, classifier)
