function [theta, predictions, cost, info, output] = fitAndPredict(X, y, lambda, GradObj)
  % fminunc from theta = 0, and its predictions for the training set.
  options = optimset('GradObj', GradObj, 'MaxIter', 400);
  [theta, cost, info, output] = fminunc(@(t) costFunctionReg(t, X, y, lambda), zeros(size(X, 2), 1), options);
  predictions = predict(theta, X);
end
