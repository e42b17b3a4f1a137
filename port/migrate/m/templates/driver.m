% Runs in place of a script, so that the recorder finishes however the script ends.
octport_record ('start', '{samples}');
unwind_protect,
  {run};
unwind_protect_cleanup,
  octport_record ('finish');
end_unwind_protect
