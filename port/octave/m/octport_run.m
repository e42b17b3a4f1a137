function octport_run ()
  % Make the calls in job.mat, and save what they gave in answer.mat.
  job = load ('job.mat');
  home = pwd ();
  old_path = path ();
  folders = octport_unpack (job.path);
  streams = divert ();
  unwind_protect
    octport_state ('streams', streams);
    octport_state ('printed', fullfile (home, 'printed'));
    if ~isempty (folders)
      addpath (folders{:});
    end
    cd (octport_unpack (job.folder));
    answer = run_calls (job);
  unwind_protect_cleanup
    restore (streams);
    cd (home);
    restore_path (old_path, folders);
    % Also makes the next job read its function files again.
    evalin ('base', 'clear -all');
    format ();
    warning ('off', 'all');
  end_unwind_protect
  save ('-v6', 'answer.mat', '-struct', 'answer');
end

function answer = run_calls (job)
  target = octport_unpack (job.target);
  pool = {};
  pool(job.places) = [num2cell(job.numbers), octport_unpack(job.others)];
  answers = octport_unpack (job.answers);
  count = rows (job.calls);
  [outputs, failures, logs, kept] = deal (cell (1, count));
  ends = zeros (1, count);
  plain = ~job.script && ~job.probe && isempty (answers);
  octport_state ('shake', 0);
  octport_state ('answers', {});
  drawn = true;
  for k = 1:count
    % A row is: the shake, the number of outputs, the place of the globals in the pool (or 0),
    % the number of arguments, and their places.
    call = job.calls(k, :);
    inputs = pool(call(5:4 + call(4)));
    if drawn
      seed_generators (job.seed);
    end
    if ~plain
      octport_state ('shake', call(1));
      octport_state ('answers', answers);
      octport_state ('kept', struct ());
      inputs = octport_shake (inputs);
    end
    if call(3) > 0
      set_globals (pool{call(3)});
    end
    try
      if job.script
        outputs{k} = run_script (target, inputs{:});
      else
        values = cell (1, call(2));
        if call(2) > 0
          [values{:}] = feval (target, inputs{:});
        else
          feval (target, inputs{:});
        end
        outputs{k} = values;
      end
    catch failure
      failures{k} = struct ('message', failure.message, 'files', {{failure.stack.file}}, 'lines', [failure.stack.line]);
    end
    logs{k} = octport_log ();
    drawn = ~plain || ~isempty (logs{k});
    if job.probe
      kept{k} = octport_state ('kept');
    end
    if job.printed
      ends(k) = octport_position ()(2);
    end
  end
  answer = struct ('ends', ends);
  answer.outputs = sparingly (outputs);
  answer.failures = sparingly (failures);
  answer.logs = sparingly (logs);
  answer.kept = sparingly (kept);
end

function packed = sparingly (items)
  % Only the items that hold something, with their places, since most hold nothing.
  places = find (~cellfun ('isempty', items));
  packed = {places, octport_pack(items(places))};
end

function variables = run_script (file, inputs, wanted)
  % Scripts run in the base workspace, where `clear all` cannot reach the harness.
  evalin ('base', 'clear -all');
  format ();
  for [value, name] = inputs
    assignin ('base', name, value);
  end
  octport_state ('script', file);
  try
    evalin ('base', 'source (octport_state (''script''));');
  catch failure
    if ~strcmp (failure.identifier, 'octport:exit')
      rethrow (failure);
    end
  end
  % Asked of `who`, so that a missing variable named `e` or `pi` is missing.
  evalin ('base', 'octport_names = builtin (''who'');');
  names = evalin ('base', 'octport_names');
  names(strcmp (names, 'ans')) = [];
  if iscell (wanted)
    names = names(ismember (names, wanted));
  end
  variables = struct ();
  for k = 1:numel (names)
    variables.(names{k}) = evalin ('base', names{k});
  end
end

function set_globals (octport_values)
  for [octport_value, octport_name] = octport_values
    eval (['global ', octport_name, '; ', octport_name, ' = octport_value;']);
  end
end

function seed_generators (seed)
  for generator = {'rand', 'randn', 'rande', 'randg', 'randp'}
    builtin (generator{1}, 'state', seed);
  end
end

function streams = divert ()
  % oct2py reads Octave's terminal, and loses step if users' code prints a prompt there.
  nowhere = merge (ispc (), 'NUL', '/dev/null');
  streams = [fopen(nowhere, 'w'), fopen(nowhere, 'w'), fopen('printed', 'w'), fopen(nowhere, 'w')];
  dup2 (stdout, streams(1));
  dup2 (stderr, streams(2));
  dup2 (streams(3), stdout);
  dup2 (streams(4), stderr);
end

function restore_path (old_path, added)
  % Setting the whole path reads every folder on it again, which takes longer than most jobs.
  if ~isempty (added)
    rmpath (added{:});
  end
  if ~strcmp (path (), old_path)
    path (old_path);
  end
end

function restore (streams)
  fflush (stdout);
  dup2 (streams(1), stdout);
  dup2 (streams(2), stderr);
  builtin ('fclose', 'all');
end
