function scaled = applyScaling(X, offset, scale)
  % Scale cases with the statistics of the training set.
  scaled = bsxfun(@minus, X, offset(:)');
  scaled = bsxfun(@rdivide, scaled, scale(:)');
end
