function [theta, predictions] = surveyed(X, y, lambda, solver)
  % Octave's answer, which is the same whichever solver the Python side is trying.
  theta = trainFminunc(X, y, lambda);
  predictions = predict(theta, X);
end
