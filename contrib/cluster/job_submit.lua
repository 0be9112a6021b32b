-- The test cluster's policy. It refuses a job that asks for more than a month, and notes on each job how it came in.

local LONGEST_MINUTES = 31 * 24 * 60

local function check_time_limit(job, uid)
  if uid ~= 0 and job.time_limit ~= slurm.NO_VAL and job.time_limit > LONGEST_MINUTES then
    slurm.log_user("site policy: a job may ask for 31 days at most")
    return slurm.ESLURM_INVALID_TIME_LIMIT
  end
  return slurm.SUCCESS
end

function slurm_job_submit(job, parts, uid)
  job.admin_comment = job.script and "batch" or "interactive"
  return check_time_limit(job, uid)
end

function slurm_job_modify(job, record, parts, uid)
  return check_time_limit(job, uid)
end
