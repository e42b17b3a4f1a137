function [w, history, errors, converged] = trainPerceptron(X, y, w, rate, epochs)
  % The batch perceptron. In each epoch, w moves by the sum (not the mean) of the cases that it gets wrong.
  % history holds w after each epoch, and errors how many cases that w gets wrong.
  history = zeros(epochs, length(w));
  errors = zeros(epochs, 1);
  wrong = predictPerceptron(w, X) - y;
  for epoch = 1:epochs
    w = w - rate * (X' * wrong);
    wrong = predictPerceptron(w, X) - y;
    history(epoch, :) = w';
    errors(epoch) = nnz(wrong);
  end
  converged = ~any(wrong);
end
